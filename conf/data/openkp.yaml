defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: openkp
  version: 666f219
  licence: CC BY-NC-SA 4.0
  citation: Xiong et al. (2019); as prepared by Zhao et al. (SRD)
  subject: web pages
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/openkp/test_clean_close.json
      sha256: 486e32fbb27f2b08e19d993303c2cdfa1d1b6c23c3cb4297a693f121f6f08a19
      subset: true

train: kp20k
