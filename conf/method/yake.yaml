# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: rankate.yake_ranker.Yake
  name: yake
  max_words: 3
  similarity: 0.9
