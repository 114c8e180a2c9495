# @package _global_
# SRD's Table 2, on the 300 documents of each corpus that its authors sent to API models.
defaults:
  - base/jobs@_global_
  - override /data: stackexchange
  - _self_

data:
  protocol: srd
  train: kp20k
  limit: 300

jobs:
  none: method=srd method.demonstrations=none
  retriever: method=srd

hydra:
  sweeper:
    params:
      data: stackexchange,duc2001_full,kptimes,openkp,kpbiomed
