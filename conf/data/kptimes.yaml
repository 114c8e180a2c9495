defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: kptimes
  version: 666f219
  licence: CC BY-NC-SA 4.0
  citation: Gallina et al. (2019); as prepared by Zhao et al. (SRD)
  subject: news
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/kptimes/test_clean_close.json
      sha256: a4ce51eceafce387ae15293c080971e3c6a67cda326d7e6926a97331d7907888
      subset: true

train: kp20k
