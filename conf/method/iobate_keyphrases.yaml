# @package _global_
# The tagger for English keyphrases: it reads a whole abstract at once.
defaults:
  - iobate
  - _self_

method:
  name: iobate_keyphrases
  tuned_on: []
  model: FacebookAI/roberta-base
  tagger:
    frozen_layers: 4
    context: 254
    rarity: 0

trainer:
  max_epochs: 2
