defaults:
  - base/by_domain@_here_
  - _self_

corpus:
  _target_: atedata.marked.Sample
  name: sample
  version: "1"
  licence: Apache-2.0
  citation: Written for atebench by a language model, and model-labelled
  note: A demonstration on a tiny, model-labelled sample. The scores say nothing about which method is best.
  languages: [en]
  domains: {bees: beekeeping, bread: bread baking, sail: sailing, volc: volcanology}
  golds: [ann, nes]
  reserved_domain: volc

val: sail
test: volc
