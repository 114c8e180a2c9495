# @package _global_
method:
  _target_: promptate.keyphrases.mapex.Mapex
  name: mapex
  route_tokens: 512
  expert: true
  topics: true
  knowledge: wikipedia # or a table of terms and definitions, or none
  wikipedia:
    _target_: promptate.keyphrases.wikipedia.Wikipedia
    url: https://{lang}.wikipedia.org/w/api.php
    contact: null # your e-mail address or web page, for the user agent
    send_own_phrases: false # true lets phrases from your own documents go to Wikipedia
    deadline: 120
  rerank: true
  drop_redundant: true
  unify_abbreviations: true
  drop_absent: true
  chunk_words: 2000 # a longer document is asked about in chunks
  answer_tokens: 128 # the limit of a local model
  prompts: null # a folder of templates that replace the shipped ones
  llm: ${llm}
