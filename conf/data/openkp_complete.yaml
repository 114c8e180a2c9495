defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.HubSource
  name: openkp_complete
  version: main
  licence: see the data set's card
  citation: Xiong et al. (2019)
  subject: web pages
  repository: memray/openkp
  parts:
    train: train.json
    val: valid.json
    test: test.json
