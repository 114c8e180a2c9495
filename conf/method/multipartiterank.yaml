# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: rankate.graphs.TopicRank
  name: multipartiterank
  tagger: en_core_web_sm # null takes runs of content words, as other languages do
  multipartite: true
  distance: 0.74
  alpha: 1.1
