# @package _global_
# SRD's Tables 3 and 4, cut down to what two cores can do.
defaults:
  - base/jobs@_global_
  - override /data: stackexchange
  - override /method: srd
  - _self_

data:
  protocol: srd
  train: kp20k
  limit: 40

method:
  retrieval:
    tokens: 96
    queries: 300
    evaluator_texts: 8

trainer:
  max_epochs: 2

jobs:
  none: method.demonstrations=none
  random: method.demonstrations=random
  embedding: method.demonstrations=embedding
  contrastive: >-
    method.name=srd-contrastive-only method.retrieval.evaluator_texts=0
    method.retrieval.mmd_weight=0 method.retrieval.orthogonality_weight=0
  no_mmd: method.name=srd-no-mmd method.retrieval.mmd_weight=0 method.retrieval.evaluator_texts=0
  no_orthogonality: method.name=srd-no-orthogonality method.retrieval.orthogonality_weight=0 method.retrieval.evaluator_texts=0
  no_evaluator: method.name=srd-no-evaluator method.retrieval.evaluator_texts=0
  retriever: method.demonstrations=retriever
  target: method.demonstrations=retriever+target

hydra:
  sweeper:
    params:
      data: stackexchange,kptimes
