defaults:
  - _self_
  - data: sample
  - trainer: default
  - llm: local
  - method: iobate
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 1
runs_dir: runs

# An experiment lists named jobs, each a line of overrides; job=NAME runs one of them.
jobs: {}
job: null

wandb:
  mode: auto # online when logged in, otherwise offline; or online, offline, disabled
  project: atebench
  entity: null
  group: null # null is the experiment's name, or else the time at which the sweep started
  upload_text: false # true logs the tables of predictions and errors for your own corpus too

hydra:
  # Run folders are named by their content, so Hydra's own are scratch. A cluster's nodes must share them.
  output_subdir: null
  run:
    dir: ${oc.env:ATEBENCH_SWEEP}
  sweep:
    dir: ${oc.env:ATEBENCH_SWEEP}
  help:
    app_name: atebench run
    header: "usage: atebench run [-m] [--dry-run] OVERRIDE...\n\nFit, predict, score and log. With -m, commas in a value make a sweep."
