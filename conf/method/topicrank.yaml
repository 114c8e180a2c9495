# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: rankate.graphs.TopicRank
  name: topicrank
  tagger: en_core_web_sm # null takes runs of content words, as other languages do
  multipartite: false
  distance: 0.74
  alpha: 0
