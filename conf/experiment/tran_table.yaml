# @package _global_
# Table 1 of Tran et al.: the trained methods with each validation domain, and a chat model in three formats.
defaults:
  - base/jobs@_global_
  - override /data: acter
  - _self_

jobs:
  iobate_corp: method=iobate_paper data.val=corp
  iobate_equi: method=iobate_paper data.val=equi
  iobate_wind: method=iobate_paper data.val=wind
  templateate_corp: method=templateate_paper data.val=corp
  templateate_equi: method=templateate_paper data.val=equi
  templateate_wind: method=templateate_paper data.val=wind
  iob: method=promptate method.format=iob
  list: method=promptate method.format=list
  markup: method=promptate method.format=markup

hydra:
  sweeper:
    params:
      data.lang: en,fr,nl
      data.gold: ann,nes
