# @package _global_
# The baseline rows of Kang and Shin's Table 2.
defaults:
  - base/jobs@_global_
  - override /data: inspec
  - _self_

data:
  protocol: kang-shin

jobs:
  yake: method=yake
  textrank: method=textrank
  singlerank: method=singlerank
  topicrank: method=topicrank
  multipartiterank: method=multipartiterank
  embedrank: method=embedrank
  promptrank: method=promptrank

hydra:
  sweeper:
    params:
      data: inspec,semeval2017,semeval2010,duc2001,nus,krapivin
