defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.HubSource
  name: kptimes_complete
  version: main
  licence: see the data set's card
  citation: Gallina et al. (2019)
  subject: news
  repository: memray/kptimes
  comma_variants: true
  parts:
    train: train.json
    val: valid.json
    test: test.json
