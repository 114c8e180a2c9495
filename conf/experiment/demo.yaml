# @package _global_
# The three tracks with small models on the bundled sample, which needs small batches and more epochs.
defaults:
  - base/jobs@_global_
  - _self_

jobs:
  iobate: >-
    method=iobate method.model=FacebookAI/xlm-roberta-base method.recipe.batch_tokens=128
    trainer.max_epochs=4 trainer.check_val_every_n_epoch=2
  templateate: >-
    method=templateate method.model=facebook/bart-base method.recipe.batch_tokens=64
    trainer.max_epochs=4 trainer.check_val_every_n_epoch=2
  promptate: method=promptate llm.model=HuggingFaceTB/SmolLM2-360M-Instruct
