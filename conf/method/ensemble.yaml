# @package _global_
method:
  _target_: atebench.ensemble.Ensemble
  name: ensemble
  members: # each a line of overrides; a member's finished run is reused
    - method=iobate
    - method=templateate
  decoding:
    score: evidence
    threshold: null
  _recursive_: false # the data settings are passed on, not built
  shared:
    data: ${data}
    seed: ${seed}
    runs_dir: ${runs_dir}
    wandb: ${wandb}
