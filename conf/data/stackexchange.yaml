defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: stackexchange
  version: 666f219
  licence: CC BY-NC-SA 4.0
  citation: Yuan et al. (2020); as prepared by Zhao et al. (SRD)
  subject: computing questions
  parts:
    val:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/stackexchange/valid_clean.json
      sha256: 1c98fd2403571c9fa30f22e57a8fc6ba8dade02b9811a299a180069ed328557d
      subset: true
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/stackexchange/test_clean.json
      sha256: 6479be009b0705b9e73c53343c0c670105681c65ffd49c3db96a95e8114802cd
      subset: true

train: kp20k
