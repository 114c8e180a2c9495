method:
  _target_: iobate.method.IobAte
  name: iobate
  model: FacebookAI/xlm-roberta-base
  tagger:
    _target_: iobate.settings.TaggerSettings
    decoder: iob+span
    all_golds: true
    lowercase: false
    pooling: mean
    layers: 8
    frozen_layers: 6
    dropout: 0
    context: 128
    max_words: 7
    rarity: 0.5
    head_rate: 10
    int8: true
  recipe:
    _target_: atemodels.recipe.Recipe
    learning_rate: 0.0001
    batch_tokens: 768
    batch_size: null
    weight_decay: 0.01
    warmup: 0.1
    patience: 3
    drop_repeated_sentences: true
    term_repeats: 1
    least_steps: 80
    checkpoint_seconds: 120
  decoding:
    _target_: atemodels.decision.Decoding
    score: evidence
    threshold: null
  trainer:
    accelerator: auto
    devices: 1
    strategy: auto
    precision: auto
    max_epochs: 1
    max_steps: -1
    check_val_every_n_epoch: 1
    accumulate_grad_batches: 1
    gradient_clip_val: 1.0
    log_every_n_steps: 10
  seed: 1
  tuned_on:
  - acter/equi
  - acter/wind
data:
  _target_: atedata.splits.split_by_domain
  lang: en
  gold: ann
  train: null
  train_langs: en
  tokenised: false
  limit: null
  held_out: null
  labelled: 5000
  seed: 1
  corpus:
    _target_: atedata.acter.Acter
    name: acter
    version: '1.5'
    licence: CC BY-NC-SA 4.0
    citation: Rigouts Terryn, Hoste and Lefever (2020), https://doi.org/10.1007/s10579-019-09453-9
    url: https://github.com/AylaRT/ACTER/archive/f05b09e985cad37eeaa8daa8b3f383197aa5324e.tar.gz
    mirror_path: AylaRT__ACTER/f05b09e985cad37eeaa8daa8b3f383197aa5324e.tar.gz
    sha256: 2aa3e38cd862a1423c7b090cec60af2af446d734e19850903fca2fcb84f5b108
    languages:
    - en
    - fr
    - nl
    domains:
      corp: corruption
      equi: dressage
      htfl: heart failure
      wind: wind energy
    golds:
    - ann
    - nes
    reserved_domain: htfl
  val: equi
  test: htfl
seed: 1
inputs:
  FacebookAI/xlm-roberta-base: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
versions:
  atebench: 0.1.0
  torch: 2.13.0+cpu
  transformers: 5.27.1
  pytorch-lightning: 2.6.6
  datasets: 5.2.0
  openai: 3.77.0
  seqeval: 1.2.2
  hydra-core: 1.3.8
