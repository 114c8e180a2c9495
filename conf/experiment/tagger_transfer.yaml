# @package _global_
# Whether what is tuned on equi holds in a second validation domain: train on corp, tune on equi, score wind.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

data:
  train: [corp]
  test: wind

method:
  tagger:
    frozen_layers: 3

jobs:
  max: method.name=max method.decoding.score=max
  evidence: method.name=evidence

hydra:
  sweeper:
    params:
      data.lang: en,fr,nl
