# @package _global_
# Models trained on Inspec's training set. The last two are cut down to what two cores can do.
defaults:
  - base/jobs@_global_
  - override /data: inspec
  - _self_

data:
  protocol: kang-shin

jobs:
  iobate_keyphrases: method=iobate_keyphrases
  bart: >-
    method=keybart method.name=bart-seq2seq method.model=facebook/bart-base method.train=true method.beams=4
    method.max_tokens=64 trainer.max_epochs=1 data.val_limit=20
  templateate: method=templateate method.model=facebook/bart-base data.train_limit=200 data.val_limit=50 data.limit=50
