# @package _global_
# The recipe as Tran et al. (2024) describe it.
method:
  _target_: templateate.method.TemplAte
  name: templateate_paper
  model: facebook/mbart-large-50-many-to-one-mmt
  ranker:
    _target_: templateate.settings.RankerSettings
    positive: X is a term
    negative: X is not a term
    max_words: 4
    negatives: 0.3
    loss: template
    rarity: 0
    screen: 0
    source_tokens: 70
    dropout: 0.1
    freeze_embeddings: false
    language_codes: {}
  recipe:
    _target_: atemodels.recipe.Recipe
    learning_rate: 4e-5
    batch_tokens: null
    batch_size: 1 # a sentence has about 32 templates, the paper's batch
    weight_decay: 0.01
    warmup: 0.1
    patience: 3
    drop_repeated_sentences: false
    term_repeats: null
    least_steps: 0
    checkpoint_seconds: 120
  decoding:
    _target_: atemodels.decision.Decoding
    score: max
    threshold: 0.5 # the positive template is the likelier
  trainer: ${trainer}
  seed: ${seed}

trainer:
  max_epochs: 5
