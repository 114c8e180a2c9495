# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: rankate.embedrank.EmbedRank
  name: embedrank
  tagger: en_core_web_sm # null takes runs of content words, as other languages do
  model: sentence-transformers/all-MiniLM-L6-v2
