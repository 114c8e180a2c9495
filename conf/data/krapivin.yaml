defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: krapivin
  version: '1778193'
  licence: none stated
  citation: Krapivin et al. (2009); as prepared by Kang and Shin (2025)
  note: Texts are cut to 512 words, as Kang and Shin have them; the gold phrases are not.
  subject: computer science
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/kangnlp/Zero-shot-KPE-with-LLMs/1778193d55e8c5c320c13e35748811c170232f7e/data/processed/krapivin_MAX512.jsonl
      sha256: eb24807b0e7eee141fddb796dfe6f1c0b273d49e8042dfc479ab5d54f5ce7e6f

train: kp20k
