# @package _global_
# The prompting rows of Kang and Shin's Tables 2 and 3. The paper's model is llm.model=meta-llama/Meta-Llama-3-8B-Instruct.
defaults:
  - base/jobs@_global_
  - override /data: inspec
  - _self_

data:
  protocol: kang-shin

jobs:
  vanilla: method=kang_shin method.strategy=vanilla
  role: method=kang_shin method.strategy=role
  candidate: method=kang_shin method.strategy=candidate
  hybrid: method=kang_shin method.strategy=hybrid

hydra:
  sweeper:
    params:
      data: inspec,semeval2017,semeval2010,duc2001,nus,krapivin
