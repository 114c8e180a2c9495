defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: semeval2017
  version: '1778193'
  licence: none stated
  citation: Augenstein et al. (2017); as prepared by Kang and Shin (2025)
  subject: computer science, materials science and physics
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/kangnlp/Zero-shot-KPE-with-LLMs/1778193d55e8c5c320c13e35748811c170232f7e/data/processed/SemEval2017_MAX512.jsonl
      sha256: 0b79c2e0a1a8bb7bb6e28b30adace142fcee2db83f76cd94cafdcd9e84d8a9b5

train: kp20k
