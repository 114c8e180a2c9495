# @package _global_
defaults:
  - iobate_paper
  - _self_

method:
  name: iobate
  tuned_on: [acter/equi, acter/wind]
  tagger:
    decoder: iob+span
    all_golds: true
    lowercase: false
    pooling: mean
    layers: 8
    frozen_layers: 6
    dropout: 0
    context: 128
    max_words: 7
    rarity: 0.5
    head_rate: 10
    int8: true
  recipe:
    learning_rate: 1e-4
    batch_tokens: 768
    batch_size: null
    warmup: 0.1
    drop_repeated_sentences: true
    term_repeats: 1
    least_steps: 80
  decoding:
    score: evidence
    threshold: null

data:
  train_langs: all

trainer:
  max_epochs: 1
