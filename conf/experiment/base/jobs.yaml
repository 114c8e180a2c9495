# Sweep over an experiment's named jobs.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      job: ${names:${jobs}}
