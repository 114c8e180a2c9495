defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.KeyphraseSource
  name: inspec
  version: '1778193'
  licence: research use, crediting The IET
  citation: Hulth (2003) and The IET; test set as prepared by Kang and Shin (2025)
  subject: computers and control
  parts:
    train:
      format: hulth
      urls:
      - https://raw.githubusercontent.com/snkim/AutomaticKeyphraseExtraction/cd662646e4f1f6a2f6957a5aee6885cb2a74afb9/Hulth2003.tar.gz
      options:
        member: Training.zip
      sha256: 47be37a4483981bed1cd766aac3610db440f90f98cf76d2cabe03fb945d90911
    val:
      format: hulth
      urls:
      - https://raw.githubusercontent.com/snkim/AutomaticKeyphraseExtraction/cd662646e4f1f6a2f6957a5aee6885cb2a74afb9/Hulth2003.tar.gz
      options:
        member: Validation.zip
      sha256: de08b75c81cd152a6a2c1bd1e4ad82a3d3ff7aeef8be9285e84e8edac79eebd7
    test:
      format: json
      urls:
      - https://raw.githubusercontent.com/kangnlp/Zero-shot-KPE-with-LLMs/1778193d55e8c5c320c13e35748811c170232f7e/data/processed/Inspec_MAX512.jsonl
      sha256: ae5a2a30d6e17da767e69a7e929b3b7118795557f93207231fb38fc2b85d2503
