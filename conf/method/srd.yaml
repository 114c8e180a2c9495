# @package _global_
defaults:
  - base/retrieval@_global_
  - _self_

method:
  _target_: promptate.keyphrases.srd.Srd
  name: srd-${.demonstrations}
  demonstrations: retriever # none, fixed, random, embedding, retriever or retriever+target
  shots: 2
  example_words: 400
  seed: ${seed}
  chunk_words: 2000 # a longer document is asked about in chunks
  answer_tokens: 128 # the limit of a local model
  prompts: null # a folder of templates that replace the shipped ones
  llm: ${llm}
