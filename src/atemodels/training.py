"""Training on Lightning, with early stopping and model selection by the validation domain's F1."""

import logging
import random
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from typing import Any

import pytorch_lightning as pl
import torch
from datasets import Dataset
from lightning_fabric.utilities.exceptions import MisconfigurationException
from pytorch_lightning.callbacks import EarlyStopping, TQDMProgressBar
from pytorch_lightning.loggers import WandbLogger
from torch.utils.data import DataLoader

from atedata.errors import UserError
from atemodels.batching import batches_by_length
from atemodels.hardware import Hardware, release_freed_memory
from atemodels.network import Network, Row
from atemodels.recipe import Recipe

_MONITOR = "val/f1"
_STEPS_BETWEEN_RELEASES = 50


class _Training(pl.LightningModule):
    def __init__(
        self,
        network: Network,
        recipe: Recipe,
        rows: Callable[[random.Random], list[Row]],
        validate: Callable[[], float] | None,
        seed: int,
    ) -> None:
        super().__init__()
        self.network = network
        self._recipe, self._rows, self._validate, self._seed = recipe, rows, validate, seed
        self.history: list[float] = []
        self.best_weights: dict[str, torch.Tensor] = {}

    def train_dataloader(self) -> DataLoader[Any]:
        rng = random.Random(f"{self._seed} train {self.current_epoch}")
        rows = self._rows(rng)
        if not rows:
            raise UserError("the training data has no sentence to learn from")
        dataset = Dataset.from_list(rows)
        batches = batches_by_length(list(dataset["size"]), self._recipe.batch_tokens, self._recipe.batch_size, rng)
        return DataLoader(dataset, batch_sampler=batches, collate_fn=self.network.collate)

    def val_dataloader(self) -> list[int]:
        # A term list is scored for the whole domain at once, so validation is a single step.
        return [0]

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(
            self.network.parameter_groups(self._recipe.learning_rate),
            weight_decay=self._recipe.weight_decay,
            fused=True,
        )

    def configure_gradient_clipping(
        self,
        optimizer: torch.optim.Optimizer,
        gradient_clip_val: float | None = None,
        gradient_clip_algorithm: str | None = None,
    ) -> None:
        # Lightning refuses to clip for a fused optimiser, whose gradients are still scaled under fp16.
        if not gradient_clip_val:
            return
        scaler = getattr(self.trainer.precision_plugin, "scaler", None)
        limit = gradient_clip_val * (scaler.get_scale() if scaler else 1)
        clip = torch.nn.utils.clip_grad_value_ if gradient_clip_algorithm == "value" else torch.nn.utils.clip_grad_norm_
        clip(self.network.parameters(), limit, foreach=self.device.type != "mps")

    def on_train_batch_start(self, batch: Any, batch_idx: int) -> None:
        # Epochs differ in length, so the schedule follows progress and not a step count.
        epochs, steps = self.trainer.max_epochs or 0, self.trainer.max_steps
        progress = max(
            (self.current_epoch + (batch_idx + 0.5) / self.trainer.num_training_batches) / epochs if epochs > 0 else 0,
            (self.global_step + 0.5) / steps if steps > 0 else 0,
        )
        warmup = self._recipe.warmup
        factor = progress / warmup if progress < warmup else (1 - progress) / (1 - warmup)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group.setdefault("peak_lr", group["lr"]) * factor

    def on_train_batch_end(self, outputs: Any, batch: Any, batch_idx: int) -> None:
        if batch_idx % _STEPS_BETWEEN_RELEASES == 0:
            release_freed_memory()

    def training_step(self, batch: Any, batch_idx: int) -> torch.Tensor:
        loss = self.network.loss(batch)
        self.log("train/loss", loss, prog_bar=True, batch_size=1)
        return loss

    def validation_step(self, batch: Any, batch_idx: int) -> None:
        self.log(_MONITOR, self.validate_and_keep_best(), prog_bar=True, batch_size=1)

    def validate_and_keep_best(self) -> float:
        assert self._validate is not None
        self.network.zero_grad()
        release_freed_memory()
        with torch.autocast(self.device.type, enabled=False):
            f1 = self._validate()
        if not self.history or f1 > max(self.history):
            self.best_weights = {
                name: weight.detach().to("cpu", copy=True)
                for name, weight in self.network.named_parameters()
                if weight.requires_grad
            }
        self.history.append(f1)
        return f1


def train(
    network: Network,
    recipe: Recipe,
    rows: Callable[[random.Random], list[Row]],
    validate: Callable[[], float] | None,
    *,
    seed: int,
    settings: Mapping[str, Any],
    wandb_run: Any = None,
) -> list[float]:
    """Leave the best weights in `network` (without `validate`, the last) and return each validation's F1.

    `rows` is called for every epoch, so it may draw a new sample. `settings` are Lightning's own.
    """
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    logging.getLogger("pytorch_lightning.utilities.rank_zero").setLevel(logging.WARNING)
    hardware = Hardware.choose(settings)
    callbacks: list[pl.Callback] = []
    if settings.get("enable_progress_bar", True):
        callbacks.append(TQDMProgressBar())
    if validate:
        callbacks.append(
            _PatientWhileZero(_MONITOR, mode="max", patience=recipe.patience, check_on_train_epoch_end=False)
        )
    fixed = {
        "accelerator": hardware.device,
        "precision": hardware.precision,
        "callbacks": callbacks,
        "logger": WandbLogger(experiment=wandb_run) if wandb_run else False,
        "enable_checkpointing": False,
        "enable_model_summary": False,
        "num_sanity_val_steps": 0,
        "reload_dataloaders_every_n_epochs": 1,
        "limit_val_batches": 1.0 if validate else 0,
    }
    module = _Training(network.train(), recipe, rows, validate, seed)
    # Standard output is for results, and Lightning would draw its progress bar there.
    with warnings.catch_warnings(), redirect_stdout(sys.stderr):
        warnings.filterwarnings("ignore", module="pytorch_lightning")
        try:
            trainer = pl.Trainer(**{**settings, **fixed})
        except (TypeError, MisconfigurationException) as error:
            raise UserError(f"trainer: {error}") from error
        trainer.fit(module)
    if validate and not module.history:
        module.to(hardware.device).validate_and_keep_best()
    network.zero_grad()
    network.load_state_dict(module.best_weights, strict=False)
    return module.history


class _PatientWhileZero(EarlyStopping):
    """With no threshold to tune, F1 is 0 until the first term is found; that is no plateau."""

    def on_validation_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        if trainer.callback_metrics[_MONITOR] > 0:
            super().on_validation_end(trainer, pl_module)
