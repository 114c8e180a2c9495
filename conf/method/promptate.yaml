# @package _global_
defaults:
  - base/retrieval@_global_
  - _self_

method:
  _target_: promptate.method.PromptAte
  name: promptate-${.format}
  format: list # iob, list or markup
  demonstrations: fixed # or none, random, embedding, retriever, retriever+target, in_domain
  retrieval:
    embedder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    threshold: 0.6
  prompts: null # a folder of templates that replace the shipped ones
  llm: ${llm}
  seed: ${seed}
