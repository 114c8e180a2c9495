defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: semeval2010_full
  version: 8cd1e18
  licence: none stated
  citation: Kim et al. (2010); references from Boudin et al. (2016)
  subject: computer science
  parts:
    train:
      format: semeval2010
      urls:
      - https://raw.githubusercontent.com/LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966/datasets/SemEval2010.zip
      - https://raw.githubusercontent.com/boudinfl/semeval-2010-pre/9e5efde6de1f10264ae6af5b273d08babad27a99/references/train.combined.stem.json
      options:
        official: false
      sha256: 7bba37bee98b15ab75c7602ed33fcd61c33ba20688b059c053aaa1266e08a963
    test:
      format: semeval2010
      urls:
      - https://raw.githubusercontent.com/LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966/datasets/SemEval2010.zip
      - https://raw.githubusercontent.com/boudinfl/semeval-2010-pre/9e5efde6de1f10264ae6af5b273d08babad27a99/references/test.combined.stem.json
      - https://raw.githubusercontent.com/boudinfl/semeval-2010-pre/9e5efde6de1f10264ae6af5b273d08babad27a99/test/lvl-1/C-86.xml
      options:
        official: true
      prestemmed: true
      sha256: 2828ea33c9e556b27d45e86a7f09e92aa05fd59e45b55ee702e6457cb3a64221
