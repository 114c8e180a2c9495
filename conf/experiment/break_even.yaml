# @package _global_
# The tagger with ever more labelled sentences from other domains, against the replies recorded in `recordings`.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

recordings: ???

jobs:
  tagger_16: method=iobate_few data.labelled=16 trainer.max_epochs=16 trainer.check_val_every_n_epoch=16
  tagger_50: method=iobate_few data.labelled=50 trainer.max_epochs=10 trainer.check_val_every_n_epoch=10
  tagger_150: method=iobate_few data.labelled=150 trainer.max_epochs=6 trainer.check_val_every_n_epoch=6
  tagger_500: method=iobate_few data.labelled=500 trainer.max_epochs=3 trainer.check_val_every_n_epoch=3
  tagger_1500: method=iobate_few data.labelled=1500 trainer.max_epochs=2 trainer.check_val_every_n_epoch=2
  tagger_5000: method=iobate_few data.labelled=5000 trainer.max_epochs=1 trainer.check_val_every_n_epoch=1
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
