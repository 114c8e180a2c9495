defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.HubSource
  name: kp20k_complete
  version: main
  licence: see the data set's card
  citation: Meng et al. (2017)
  subject: computer science
  repository: memray/kp20k
  parts:
    train: train.json
    val: valid.json
    test: test.json
