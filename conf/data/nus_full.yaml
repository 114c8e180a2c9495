defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: nus_full
  version: 274d84b
  licence: none stated
  citation: Nguyen and Kan (2007)
  subject: computer science
  parts:
    test:
      format: nus
      urls:
      - https://github.com/sunyilgdx/SIFRank/archive/274d84b797c449e66c414d887f15d9b40114c746.tar.gz
      mirror_path: sunyilgdx__SIFRank/data/NUS.tar.gz
      sha256: 3d14a7d52ad9df2b8232f231b431c6ec8a89517c4e441285d0af64667973c919

train: kp20k
