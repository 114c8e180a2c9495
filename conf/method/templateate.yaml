# @package _global_
# The paper's templates, candidates and share of negatives, with a cheaper loss and a tuned decision.
defaults:
  - templateate_paper
  - _self_

method:
  name: templateate
  tuned_on: [acter/equi]
  ranker:
    loss: verdict
    rarity: 0.5
    screen: 0.1
    dropout: 0
    freeze_embeddings: true
  recipe:
    learning_rate: 6e-5
    batch_tokens: 256
    batch_size: null
    drop_repeated_sentences: true
    term_repeats: 1
    least_steps: 80
  decoding:
    score: evidence
    threshold: null

trainer:
  max_epochs: 1
