# @package _global_
# The beams and the length of the answer are those of Martinez-Cruz et al. (2023).
method:
  _target_: templateate.keybart.KeyBart
  name: keybart
  model: bloomberg/KeyBART
  train: false # true fine-tunes the model first
  source_tokens: 1024
  beams: 50
  max_tokens: 40
  recipe:
    _target_: atemodels.recipe.Recipe
    learning_rate: 8e-5
    batch_tokens: 1024
    batch_size: null
    weight_decay: 0.01
    warmup: 0.1
    patience: 3
    drop_repeated_sentences: false
    term_repeats: null
    checkpoint_seconds: 120
  trainer: ${trainer}
  seed: ${seed}
