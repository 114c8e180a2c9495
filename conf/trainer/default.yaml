# Arguments of Lightning's Trainer; add others with a plus, as in +trainer.max_time=00:01:00:00.
accelerator: auto
devices: 1 # more than one trains with DDP
strategy: auto
precision: auto # the fastest that the hardware has; or 32-true, bf16-mixed, 16-mixed
max_epochs: 3
max_steps: -1
check_val_every_n_epoch: 1
accumulate_grad_batches: 1
gradient_clip_val: 1.0
log_every_n_steps: 10
