defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: kp20k
  version: 666f219
  licence: CC BY-NC-SA 4.0 (test set); none stated (training samples)
  citation: Meng et al. (2017); test set as prepared by Zhao et al. (SRD), the others by Ye et al. (2021)
  subject: computer science
  parts:
    train:
      format: one2set
      urls:
      - https://raw.githubusercontent.com/jiacheng-ye/kg_one2set/acad0f197844e24b6b4102ea9f36b8deaadd5342/data/kp20k_small/train_src.txt
      - https://raw.githubusercontent.com/jiacheng-ye/kg_one2set/acad0f197844e24b6b4102ea9f36b8deaadd5342/data/kp20k_small/train_trg.txt
      sha256: 1823c4fac2626177e3ab31e22b055dce53cbbe9b17320d43b435fd74c8dff760
      subset: true
    val:
      format: one2set
      urls:
      - https://raw.githubusercontent.com/jiacheng-ye/kg_one2set/acad0f197844e24b6b4102ea9f36b8deaadd5342/data/kp20k_small/valid_src.txt
      - https://raw.githubusercontent.com/jiacheng-ye/kg_one2set/acad0f197844e24b6b4102ea9f36b8deaadd5342/data/kp20k_small/valid_trg.txt
      sha256: 47dfcf2f1c6f651cceb7acfcbd6df7edd8e350cf82261348458efe7f16805aa8
      subset: true
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/aNonYmoussubot/submission_ACL_SRD/666f219755575059405523dcbf1a59ab1bf006b5/test_datasets/kp20k/test_clean.json
      sha256: 79d1a2815443ea994ee7d6ef60aa72d1fb417ba47d115137dbabad775e950576
      subset: true
