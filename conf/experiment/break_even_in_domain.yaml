# @package _global_
# As break_even, with labels from half of the test domain's documents. All methods are scored on the other half.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

recordings: ???

data:
  held_out: 0.5
  train_langs: en

jobs:
  tagger_4: data.labelled=4
  tagger_8: data.labelled=8
  tagger_16: data.labelled=16
  tagger_50: data.labelled=50
  tagger_150: data.labelled=150
  tagger_500: data.labelled=500
  tagger_1000: data.labelled=1000
  gpt_list: >-
    method=promptate method.format=list llm=replay
    llm.path=\${recordings}/gpt-3.5-turbo.en.ann.list.jsonl.gz
  gpt_markup: >-
    method=promptate method.format=markup llm=replay
    llm.path=\${recordings}/gpt-3.5-turbo.en.ann.markup.jsonl.gz
  llama7_list: >-
    method=promptate method.format=list llm=replay
    llm.path=\${recordings}/llama-2-7b-chat.en.ann.list.jsonl.gz
  llama13_list: >-
    method=promptate method.format=list llm=replay
    llm.path=\${recordings}/llama-2-13b-chat.en.ann.list.jsonl.gz
