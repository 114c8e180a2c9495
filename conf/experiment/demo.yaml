# @package _global_
# The three tracks with small models on the bundled sample, which needs only small batches.
defaults:
  - base/jobs@_global_
  - _self_

jobs:
  iobate: method=iobate method.recipe.batch_tokens=128
  templateate: method=templateate method.model=facebook/bart-base method.recipe.batch_tokens=64
  promptate: method=promptate llm.model=HuggingFaceTB/SmolLM2-360M-Instruct
