# @package _global_
defaults:
  - iobate
  - _self_

method:
  name: iobate_large
  model: FacebookAI/xlm-roberta-large
  tagger:
    layers: 16
    frozen_layers: 8
    head_rate: 16
  recipe:
    learning_rate: 6e-5
