defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: duc2001
  version: '1778193'
  licence: none stated
  citation: Wan and Xiao (2008); as prepared by Kang and Shin (2025)
  note: Texts are cut to 512 words, as Kang and Shin have them; the gold phrases are not.
  subject: news
  parts:
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/kangnlp/Zero-shot-KPE-with-LLMs/1778193d55e8c5c320c13e35748811c170232f7e/data/processed/DUC2001_MAX512.jsonl
      sha256: 5a460faa7e7ebbcda31afdfe85834214410fc5639727a97df5172a1b101ec8a5

train: kp20k
