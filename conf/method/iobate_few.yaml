# @package _global_
# The tagger for a small training set, of which no sentence can be spared.
defaults:
  - iobate
  - _self_

method:
  name: iobate_few
  recipe:
    term_repeats: null
    batch_tokens: 256

data:
  train_langs: null

trainer:
  max_epochs: 4
