# @package _global_
# The three tracks on English heart failure, cut down to what two cores can do.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

jobs:
  iobate_paper: method=iobate_paper trainer.max_epochs=2
  templateate: method=templateate method.model=facebook/bart-base
  iob: method=promptate method.format=iob data.limit=10
  list: method=promptate method.format=list data.limit=10
  markup: method=promptate method.format=markup data.limit=10
