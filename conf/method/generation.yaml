# @package _global_
method:
  _target_: promptate.keyphrases.generation.Generation
  name: generation
  chunk_words: 2000 # a longer document is asked about in chunks
  answer_tokens: 128 # the limit of a local model
  prompts: null # a folder of templates that replace the shipped ones
  llm: ${llm}
