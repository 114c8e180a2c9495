defaults:
  - base/by_part@_here_
  - _self_

corpus:
  _target_: atedata.keyphrase_sources.HubSource
  name: kpbiomed_complete
  version: main
  licence: CC BY-NC 4.0
  citation: Houbre et al. (2022)
  subject: biomedicine
  repository: taln-ls2n/kpbiomed
  parts:
    val: val.jsonl
    test: test.jsonl

train: kp20k
