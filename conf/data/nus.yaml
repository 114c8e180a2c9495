defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: nus
  version: '1778193'
  licence: none stated
  citation: Nguyen and Kan (2007); as prepared by Kang and Shin (2025)
  note: Texts are cut to 512 words, as Kang and Shin have them; the gold phrases are not.
  subject: computer science
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/kangnlp/Zero-shot-KPE-with-LLMs/1778193d55e8c5c320c13e35748811c170232f7e/data/processed/nus_MAX512.jsonl
      sha256: 38fbc06b51a4fa543800e2c377f5d3ce38ae0dda5aebb94d8bc5641badf5e187

train: kp20k
