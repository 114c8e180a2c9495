# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: rankate.graphs.WordRank
  name: textrank
  tagger: en_core_web_sm # null takes runs of content words, as other languages do
  window: 2
  weighted: false
