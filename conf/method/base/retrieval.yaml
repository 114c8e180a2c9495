# @package _global_
# For the demonstrations embedding, retriever and retriever+target.
method:
  retrieval:
    _target_: promptate.retrieval.settings.Retrieval
    embedder: sentence-transformers/all-MiniLM-L6-v2
    encoder: ${.embedder}
    tokens: 128
    alpha: 0.8
    threshold: 0.4 # the paper's 0.7 is for gte-large, whose cosines are far higher than MiniLM's
    queries: 4000
    shortlist: 100
    temperature: 0.05
    mmd_weight: 0.2
    orthogonality_weight: 0.1
    gamma: 1
    evaluator_texts: 32 # 0 keeps the last checkpoint
    target_examples: 2
    recipe:
      _target_: atemodels.recipe.Recipe
      learning_rate: 3e-5
      batch_tokens: null
      batch_size: 16
      weight_decay: 0.01
      warmup: 0.02
      patience: 3
      drop_repeated_sentences: false
      term_repeats: null
      checkpoint_seconds: 120
    trainer: ${trainer}
