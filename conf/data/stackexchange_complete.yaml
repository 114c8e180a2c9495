defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.HubSource
  name: stackexchange_complete
  version: main
  licence: see the data set's card
  citation: Yuan et al. (2020)
  subject: computing questions
  repository: memray/stackexchange
  parts:
    train: train.json
    val: valid.json
    test: test.json
