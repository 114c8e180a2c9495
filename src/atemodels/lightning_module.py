"""What Lightning calls: batches, the schedule, the loss, validation and checkpoints."""

import random
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from datasets import Dataset
from datasets.exceptions import DatasetGenerationError
from torch.utils.data import DataLoader

from atedata.errors import UserError
from atemodels.batching import batches_by_length
from atemodels.hardware import release_freed_memory
from atemodels.network import Row, Trainable
from atemodels.recipe import Recipe

MONITOR = "val/f1"
_STEPS_BETWEEN_RELEASES = 50


@dataclass(frozen=True)
class Lesson:
    network: Trainable
    recipe: Recipe
    # Called for every epoch, so it may draw a new sample.
    rows: Callable[[random.Random], Iterable[Row]]
    # From the validation's number, counted from 0, to its score. Without it the last weights are kept.
    validate: Callable[[int], float] | None
    seed: int


class Training(pl.LightningModule):
    def __init__(self, lesson: Lesson, scratch: Path) -> None:
        super().__init__()
        self.network = lesson.network.train()
        self._lesson, self._scratch = lesson, scratch
        self.checkpoint = scratch / "checkpoint.safetensors"
        self.history: list[float] = []
        self.best_weights: dict[str, torch.Tensor] = {}
        self.earlier_seconds = 0.0
        self._started = self._saved = time.monotonic()
        self._resumed: dict[str, Any] = {}
        # A checkpoint leaves out the frozen weights.
        self.strict_loading = False

    def train_dataloader(self) -> DataLoader[Any]:
        rng = random.Random(f"{self._lesson.seed} train {self.current_epoch}")
        dataset, recipe = self._dataset(rng), self._lesson.recipe
        sizes = list(dataset["size"])
        batches = batches_by_length(sizes, recipe.batch_tokens, recipe.batch_size, rng)
        while len(batches) * max(self.trainer.max_epochs or 1, 1) < recipe.least_steps:
            batches += batches_by_length(sizes, recipe.batch_tokens, recipe.batch_size, rng)
        # A resumed epoch counts on from its checkpoint, but reads its loader from the start.
        done = self._resumed.get("batches", 0)
        return DataLoader(dataset, batch_sampler=batches[done:] + batches[:done], collate_fn=self._own_share)

    def _dataset(self, rng: random.Random) -> Any:
        """Mapped from disk, so that the size of the training set does not count towards memory."""
        folder = self._scratch / f"rows-{self.global_rank}"
        shutil.rmtree(folder, ignore_errors=True)
        try:
            return Dataset.from_generator(partial(self._rows, rng), cache_dir=str(folder), fingerprint="rows")
        except DatasetGenerationError as error:
            raise error.__cause__ or error from None

    def _rows(self, rng: random.Random) -> Iterable[Row]:
        row = None
        for row in self._lesson.rows(rng):
            yield row
        if row is None:
            raise UserError("the training data has no sentence to learn from")

    def _own_share(self, rows: list[Row]) -> tuple[Any, bool]:
        """Processes divide each batch, so their steps are those of one process. One with no row repeats another's."""
        own = rows[self.global_rank :: self.trainer.world_size]
        return self.network.collate(own or rows[:1]), bool(own)

    def val_dataloader(self) -> list[int]:
        # A term list is scored for the whole domain at once, so validation is a single step.
        return [0]

    def configure_optimizers(self) -> torch.optim.Optimizer:
        recipe = self._lesson.recipe
        groups = self.network.parameter_groups(recipe.learning_rate)
        return torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)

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
        if self._resumed:
            torch.set_rng_state(self._resumed["random"])
            self._resumed = {}
        # Epochs differ in length, so the schedule follows progress and not a step count.
        epochs, steps = self.trainer.max_epochs or 0, self.trainer.max_steps
        progress = max(
            (self.current_epoch + (batch_idx + 0.5) / self.trainer.num_training_batches) / epochs if epochs > 0 else 0,
            (self.global_step + 0.5) / steps if steps > 0 else 0,
        )
        warmup = self._lesson.recipe.warmup
        factor = progress / warmup if progress < warmup else (1 - progress) / (1 - warmup)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group.setdefault("peak_lr", group["lr"]) * factor

    def training_step(self, batch: tuple[Any, bool], batch_idx: int) -> torch.Tensor:
        inputs, counts = batch
        total, count = self.network.loss(inputs)
        mean_count = self.trainer.strategy.reduce(torch.tensor(float(count * counts), device=self.device))
        loss: torch.Tensor = total * counts / float(mean_count)
        self.log("train/loss", loss, prog_bar=True, batch_size=1)
        return loss

    def on_train_batch_end(self, outputs: Any, batch: Any, batch_idx: int) -> None:
        if batch_idx % _STEPS_BETWEEN_RELEASES == 0:
            release_freed_memory()
        # Only inside an epoch and after a whole step, where nothing is left half done.
        if self.trainer.is_last_batch or (batch_idx + 1) % self.trainer.accumulate_grad_batches:
            return
        is_due = time.monotonic() - self._saved >= self._lesson.recipe.checkpoint_seconds
        if self.trainer.strategy.reduce_boolean_decision(is_due, all=False):
            self._batches_done = batch_idx + 1
            self.trainer.save_checkpoint(self.checkpoint)
            self._saved = time.monotonic()

    def _trained_weights(self) -> Mapping[str, torch.Tensor]:
        return {name: weight for name, weight in self.network.named_parameters() if weight.requires_grad}

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["state_dict"] = {f"network.{name}": weight for name, weight in self._trained_weights().items()}
        checkpoint["progress"] = {
            "history": self.history,
            "best_weights": self.best_weights,
            "batches": self._batches_done,
            "random": torch.get_rng_state(),
            "seconds": self.earlier_seconds + time.monotonic() - self._started,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._resumed = own = checkpoint["progress"]
        self.history, self.best_weights, self.earlier_seconds = own["history"], own["best_weights"], own["seconds"]

    def validation_step(self, batch: Any, batch_idx: int) -> None:
        self.network.zero_grad()
        score = self.validate_and_keep_best() if self.trainer.is_global_zero else 0.0
        shared = self.trainer.strategy.reduce(torch.tensor(score, device=self.device), reduce_op="sum")
        self.log(MONITOR, shared, prog_bar=True, batch_size=1)

    def validate_and_keep_best(self) -> float:
        assert self._lesson.validate is not None
        release_freed_memory()
        with torch.autocast(self.device.type, enabled=False), torch.random.fork_rng(devices=[]):
            score = self._lesson.validate(len(self.history))
        if not self.history or score > max(self.history):
            self.best_weights = {
                name: each.detach().to("cpu", copy=True) for name, each in self._trained_weights().items()
            }
        self.history.append(score)
        return score
