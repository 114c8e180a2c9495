# @package _global_
# The final tagger recipes on heart failure, in three languages and with both gold lists. Each trains once.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

jobs:
  iobate: method=iobate
  large: method=iobate_large
  ensemble: method=ensemble data.train_langs=all 'method.members=["method=iobate","method=iobate_large"]'

hydra:
  sweeper:
    params:
      data.lang: en,fr,nl
      data.gold: ann,nes
