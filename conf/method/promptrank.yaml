# @package _global_
defaults:
  - base/ranker@_global_
  - _self_

method:
  _target_: templateate.promptrank.PromptRank
  name: promptrank
  tagger: en_core_web_sm # null takes runs of content words, as other languages do
  model: google-t5/t5-base
  source_prefix: "Book:"
  target_prefix: This book mainly talks about
  length_factor: 0.6
  position_factor: 1.2e8
  part_words: 512
  source_tokens: 512
  accelerator: ${trainer.accelerator}
  precision: ${trainer.precision}
