"""Training on Lightning, with early stopping, model selection on the validation set, and resumption."""

import logging
import sys
import warnings
from collections.abc import Mapping
from contextlib import redirect_stdout
from datetime import timedelta
from typing import Any

import datasets
import pytorch_lightning as pl
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from lightning_fabric.utilities.exceptions import MisconfigurationException
from pytorch_lightning.callbacks import EarlyStopping, TQDMProgressBar
from pytorch_lightning.loggers import WandbLogger
from pytorch_lightning.strategies import DDPStrategy

from atedata.errors import UserError
from atemodels.checkpoints import SafeCheckpoints
from atemodels.hardware import Hardware
from atemodels.lightning_module import MONITOR, Lesson, Training
from atemodels.ranks import HelperFinished
from atemodels.store import Workshop

log = logging.getLogger("atebench.training")

# The other processes wait this long while the first validates.
_PATIENCE_OF_HELPERS = timedelta(hours=12)
_STEPS_PER_LOGGED_BAR = 50


def train(lesson: Lesson, settings: Mapping[str, Any], workshop: Workshop) -> dict[str, float]:
    """Leave the best weights in the network, and return figures of the training. `settings` are Lightning's own."""
    for name in ("pytorch_lightning", "pytorch_lightning.utilities.rank_zero", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    datasets.disable_progress_bars()
    hardware = Hardware.choose(settings)
    callbacks: list[pl.Callback] = []
    if settings.get("enable_progress_bar", True):
        callbacks.append(TQDMProgressBar(refresh_rate=1 if sys.stderr.isatty() else _STEPS_PER_LOGGED_BAR))
    if lesson.validate:
        patience = lesson.recipe.patience
        callbacks.append(_PatientWhileZero(MONITOR, mode="max", patience=patience, check_on_train_epoch_end=False))
    ddp = DDPStrategy(find_unused_parameters=True, broadcast_buffers=False, timeout=_PATIENCE_OF_HELPERS)
    fixed = {
        "accelerator": hardware.device,
        "precision": hardware.precision,
        "strategy": ddp if settings["devices"] > 1 else "auto",
        # A job on Slurm is one task, which starts its own processes.
        "plugins": [SafeCheckpoints(), LightningEnvironment()],
        "use_distributed_sampler": False,
        "callbacks": callbacks,
        "logger": WandbLogger(experiment=workshop.wandb_run) if workshop.wandb_run else False,
        "enable_checkpointing": False,
        "enable_model_summary": False,
        "num_sanity_val_steps": 0,
        "reload_dataloaders_every_n_epochs": 1,
        "limit_val_batches": 1.0 if lesson.validate else 0,
    }
    module = Training(lesson, workshop.scratch)
    resumes = module.checkpoint.exists()
    if resumes:
        log.info("Resuming interrupted training")
    # Standard output is for results, and Lightning would draw its progress bar there.
    with warnings.catch_warnings(), redirect_stdout(sys.stderr):
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        try:
            trainer = pl.Trainer(**{**settings, **fixed})
        except (TypeError, MisconfigurationException) as error:
            raise UserError(f"trainer: {error}") from error
        try:
            trainer.fit(module, ckpt_path=module.checkpoint if resumes else None)
        except SystemExit as stop:
            # Lightning's answer to Ctrl-C and SIGTERM, after which a half-trained model must not pass for a success.
            raise KeyboardInterrupt from stop
    if not trainer.is_global_zero:
        raise HelperFinished
    if lesson.validate and not module.history:
        module.to(hardware.device).validate_and_keep_best()
    lesson.network.zero_grad()
    lesson.network.load_state_dict(module.best_weights, strict=False)
    history = module.history
    selection = {"validations": len(history), "best_validation": history.index(max(history)) + 1} if history else {}
    return {**selection, **({"seconds_before_resuming": module.earlier_seconds} if resumes else {})}


class _PatientWhileZero(EarlyStopping):
    """With no threshold to tune, F1 is 0 until the first term is found; that is no plateau."""

    def on_validation_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        if trainer.callback_metrics[MONITOR] > 0:
            super().on_validation_end(trainer, pl_module)
