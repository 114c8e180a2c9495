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
  group: null

hydra:
  # Run folders are named by their content, so Hydra's own are scratch.
  output_subdir: null
  run:
    dir: ${oc.env:ATEBENCH_HYDRA_DIR}
  sweep:
    dir: ${oc.env:ATEBENCH_HYDRA_DIR}
  help:
    app_name: atebench run
    header: "usage: atebench run [-m] OVERRIDE...\n\nFit, predict, score and log. With -m, commas in a value make a sweep."
