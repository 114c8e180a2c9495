defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: semeval2010
  version: '1778193'
  licence: none stated
  citation: Kim et al. (2010); as prepared by Kang and Shin (2025)
  note: Abstracts only, as Kang and Shin have them; the gold phrases are for the whole papers.
  subject: computer science
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/kangnlp/Zero-shot-KPE-with-LLMs/1778193d55e8c5c320c13e35748811c170232f7e/data/processed/SemEval2010_MAX512.jsonl
      sha256: 0b26cb9b99a974f70b156f709307e1e43e6e12827a95780b6ee3ae6a07c63002

train: kp20k
