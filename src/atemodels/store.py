"""Trained models, each made once and shared by all the runs that need it."""

import json
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from atedata.errors import require_between, require_one_of
from atedata.method import Task
from atedata.storage import build_once


@dataclass(frozen=True)
class Workshop:
    # Becomes the stored model.
    product: Path
    # Outlives a killed run, and holds its checkpoint.
    scratch: Path
    wandb_run: Any = None


def trainer_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Checked, and without the strategy, which follows from the devices."""
    require_between("trainer.devices", settings.get("devices"), 1, whole=True)
    require_one_of("trainer.strategy", settings.get("strategy", "auto"), ["auto", "ddp", "ddp_spawn"])
    return {name: value for name, value in settings.items() if name != "strategy"}


def trained_once(
    task: Task, key: str, devices: int, train: Callable[[Task, Workshop], Mapping[str, float]]
) -> tuple[Path, dict[str, float]]:
    """The model's folder and the figures of its training. `train` must be picklable, for the other devices."""
    scratch = task.model_store / ".unfinished" / key[:16]

    def build(folder: Path) -> None:
        from atemodels.ranks import on_devices

        started = time.perf_counter()
        scratch.mkdir(parents=True, exist_ok=True)
        metrics = on_devices(
            devices,
            partial(train, task, Workshop(folder, scratch, task.wandb_run)),
            partial(train, replace(task, wandb_run=None), Workshop(folder, scratch)),
        )
        seconds = time.perf_counter() - started + metrics.get("seconds_before_resuming", 0)
        (folder / "training.json").write_text(json.dumps({**metrics, "train_seconds": seconds}), encoding="utf-8")

    folder = build_once(task.model_store / key[:16], build)
    shutil.rmtree(scratch, ignore_errors=True)
    return folder, json.loads((folder / "training.json").read_text(encoding="utf-8"))
