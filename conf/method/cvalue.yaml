# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: rankate.cvalue.CValue
  name: cvalue
  max_words: 3
  contrast: 3
  term_share: 0.14
