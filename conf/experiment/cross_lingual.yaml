# @package _global_
# A tagger is trained once in each language, and once in all, and tested in each.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

jobs:
  en: data.train_langs=en method.name=iobate-from-en
  fr: data.train_langs=fr method.name=iobate-from-fr
  nl: data.train_langs=nl method.name=iobate-from-nl
  all: data.train_langs=all method.name=iobate-from-all

hydra:
  sweeper:
    params:
      data.lang: en,fr,nl
