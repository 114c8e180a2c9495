# @package _global_
# Tables 3 to 5 of Martinez-Cruz et al. The paper's chat model is llm=openai llm.model=gpt-3.5-turbo.
defaults:
  - base/jobs@_global_
  - override /data: inspec
  - _self_

data:
  protocol: martinez-cruz

jobs:
  chat: method=generation
  keybart: method=keybart

hydra:
  sweeper:
    params:
      data: inspec,kp20k,semeval2010_full,nus_full,duc2001_full,kptimes
