defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: duc2001_full
  version: 666f219
  licence: CC BY-NC-SA 4.0
  citation: Wan and Xiao (2008); as prepared by Zhao et al. (SRD)
  subject: news
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/duc/test_clean.json
      sha256: df8ba2b7a67490e167c1e5a043b3c54183ba52b22932cb84ffbe32c07cb45bf6

train: kp20k
