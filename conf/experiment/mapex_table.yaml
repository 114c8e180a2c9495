# @package _global_
# MAPEX's Tables 2 and 3. Needs method.wikipedia.contact, or a file as method.knowledge.
defaults:
  - base/jobs@_global_
  - override /data: inspec
  - override /method: mapex
  - _self_

data:
  protocol: kang-shin

jobs:
  base: >-
    method=mapex method.name=mapex-base method.expert=false method.topics=false method.rerank=false
    method.drop_redundant=false method.unify_abbreviations=false method.drop_absent=false
  expert: >-
    method=mapex method.name=mapex-expert method.topics=false method.route_tokens=0
    method.drop_redundant=false method.unify_abbreviations=false method.drop_absent=false
  topics: >-
    method=mapex method.name=mapex-topics method.route_tokens=0
    method.drop_redundant=false method.unify_abbreviations=false method.drop_absent=false
  knowledge: >-
    method=mapex method.name=mapex-knowledge method.route_tokens=1000000
    method.drop_redundant=false method.unify_abbreviations=false method.drop_absent=false
  mapex: method=mapex

hydra:
  sweeper:
    params:
      data: inspec,semeval2017,semeval2010,duc2001,nus,krapivin
