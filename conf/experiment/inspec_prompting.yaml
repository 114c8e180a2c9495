# @package _global_
# Every prompting method on Inspec's first 20 test documents.
defaults:
  - base/jobs@_global_
  - override /data: inspec
  - _self_

definitions: none # a file for MAPEX, or wikipedia

data:
  protocol: kang-shin
  limit: 20

jobs:
  vanilla: method=kang_shin method.strategy=vanilla
  role: method=kang_shin method.strategy=role
  candidate: method=kang_shin method.strategy=candidate
  hybrid: method=kang_shin method.strategy=hybrid
  generation: method=generation
  mapex: method=mapex method.knowledge=\${definitions}
  iob: method=promptate method.format=iob
  list: method=promptate method.format=list
  markup: method=promptate method.format=markup
  promptrank: method=promptrank
