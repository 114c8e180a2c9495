# @package _global_
# Each of ACTER's domains is tested in turn, with one other for validation and two for training.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

data:
  train_langs: ${.lang}

jobs:
  htfl: data.test=htfl data.val=equi
  corp: data.test=corp data.val=equi
  wind: data.test=wind data.val=equi
  equi: data.test=equi data.val=wind
