# @package _global_
# As break_even, with labels from half of the test domain's documents. All methods are scored on the other half.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

recordings: ???

data:
  held_out: 0.5

jobs:
  tagger_8: method=iobate_few data.labelled=8 trainer.max_epochs=20 trainer.check_val_every_n_epoch=20
  tagger_16: method=iobate_few data.labelled=16 trainer.max_epochs=16 trainer.check_val_every_n_epoch=16
  tagger_50: method=iobate_few data.labelled=50 trainer.max_epochs=10 trainer.check_val_every_n_epoch=10
  tagger_150: method=iobate_few data.labelled=150 trainer.max_epochs=6 trainer.check_val_every_n_epoch=6
  tagger_500: method=iobate_few data.labelled=500 trainer.max_epochs=3 trainer.check_val_every_n_epoch=3
  tagger_1000: method=iobate_few data.labelled=1000 trainer.max_epochs=2 trainer.check_val_every_n_epoch=2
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
