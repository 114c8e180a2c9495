defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: kpbiomed
  version: 666f219
  licence: CC BY-NC 4.0
  citation: Houbre et al. (2022); as prepared by Zhao et al. (SRD)
  subject: biomedicine
  parts:
    val:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/kpbiomed/valid_clean.json
      sha256: d01dc49764b1aa66c6ee8faa15ca2419dd9f2426186fdda171807601880b474f
      subset: true
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/kpbiomed/test_clean.json
      sha256: 3954e73f221d1e0e864afc2ab0465ad3ad459908a63162112cdcc1a5d7a7e0a2
      subset: true

train: kp20k
