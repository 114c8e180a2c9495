# @package _global_
# The published recipe of Tran et al. (2024).
method:
  _target_: iobate.method.IobAte
  name: iobate_paper
  model: FacebookAI/xlm-roberta-base
  tagger:
    _target_: iobate.settings.TaggerSettings
    decoder: argmax
    all_golds: false
    lowercase: true
    pooling: first
    layers: null
    frozen_layers: null
    dropout: 0.1
    context: 0
    max_words: 1
    rarity: 0
    head_rate: 1
    int8: false
  recipe:
    _target_: atemodels.recipe.Recipe
    learning_rate: 2e-5
    batch_tokens: 1536 # the longest sentences go in smaller batches, to bound memory
    batch_size: 32
    weight_decay: 0.01
    warmup: 0
    patience: 3
    drop_repeated_sentences: false
    term_repeats: null
    least_steps: 0
    checkpoint_seconds: 120
  decoding:
    _target_: atemodels.decision.Decoding
    score: max
    threshold: 0
  trainer: ${trainer}
  seed: ${seed}

trainer:
  max_epochs: 20
