# @package _global_
# What each part of the tagger is worth, without a heart failure label.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

data:
  test: none

jobs:
  default: method.name=default
  max: method.name=max method.decoding.score=max
  five_layers: method.name=five_layers method.tagger.frozen_layers=3
  large: method=iobate_large
  ensemble: method=ensemble data.train_langs=all 'method.members=["method=iobate","method=iobate_large"]'
  english: method.name=english data.train_langs=en
  english_five: method.name=english_five data.train_langs=en method.tagger.frozen_layers=3
  no_context: method.name=no_context data.train_langs=en method.tagger.frozen_layers=3 method.tagger.context=0
  long_context: method.name=long_context data.train_langs=en method.tagger.frozen_layers=3 method.tagger.context=254
  no_rarity: method.name=no_rarity data.train_langs=en method.tagger.frozen_layers=3 method.tagger.rarity=0
