# @package _global_
# Ways of choosing promptate's demonstrations on English heart failure, cut down to what two cores can do.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - override /method: promptate
  - _self_

data:
  limit: 10

method:
  retrieval:
    embedder: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.5
    queries: 600
    evaluator_texts: 16

trainer:
  max_epochs: 2

jobs:
  none: method.name=promptate-none method.demonstrations=none
  fixed: method.name=promptate-fixed method.demonstrations=fixed
  random: method.name=promptate-random method.demonstrations=random
  embedding: method.name=promptate-embedding method.demonstrations=embedding
  retriever: method.name=promptate-retriever method.demonstrations=retriever
