# @package _global_
method:
  _target_: promptate.keyphrases.kang_shin.KangShin
  name: kang_shin-${.strategy}
  strategy: hybrid # vanilla, role, candidate or hybrid
  role: ${.word} extractor # null gives none
  word: keyphrase # or keyword
  top: 15
  added: 5
  tagger: en_core_web_sm
  chunk_words: 2000 # a longer document is asked about in chunks
  answer_tokens: 128 # the limit of a local model
  prompts: null # a folder of templates that replace the shipped ones
  llm: ${llm}
