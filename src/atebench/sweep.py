"""`atebench run`: Hydra's command line around one job or many. A job may run in another process or on another node."""

import json
import os
import shutil
import sys
import time
import traceback
import uuid
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from atebench.configuration import CONF_DIR, compose_config, plain
from atebench.job import Job
from atebench.overrides import MULTIRUN_FLAGS, job_overrides, with_quoted_paths
from atebench.runfolder import RunFolder
from atedata.errors import ImpossibleCombination, UserError
from atedata.storage import write_atomically
from promptate.llm.budget import LEDGER_VARIABLE

_DRY_RUN = "--dry-run"
_ONLY_PRINT = {"--help", "-h", "--hydra-help", "--cfg", "-c", "--info", "-i", "--version"}


@dataclass
class Outcome:
    number: int
    overrides: str
    # finished, rehearsed, left out or failed. A job that was killed stays as it started.
    state: str = "failed"
    reason: str = "it was killed; run the sweep again to resume it"
    exit_status: int = 1
    folder: str | None = None
    usage: dict[str, float] = field(default_factory=dict)
    wandb: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Sweep:
    outcomes: list[Outcome]

    def with_state(self, state: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.state == state]

    @property
    def runs(self) -> list[RunFolder]:
        return list(dict.fromkeys(RunFolder(Path(str(each.folder))) for each in self.with_state("finished")))


def _one_line(error: BaseException) -> str:
    lines = [line.strip() for line in str(error).split("Config search path")[0].splitlines() if line.strip()]
    return " ".join(lines) or (_one_line(error.__cause__) if error.__cause__ else type(error).__name__)


def _attempt(config: DictConfig, outcome: Outcome, sweep_dir: Path) -> None:
    launch = HydraConfig.get()
    if config.job is not None:
        config = compose_config(job_overrides(config, config.job, launch.overrides.task))
    if config.wandb.group is None:
        config.wandb.group = launch.runtime.choices.get("experiment") or (
            sweep_dir.name if launch.mode == RunMode.MULTIRUN else None
        )
    job = Job(config)
    outcome.folder, outcome.wandb = str(job.folder.path.resolve()), plain(config.wandb)
    if (sweep_dir / _DRY_RUN).exists():
        outcome.usage, outcome.state = job.rehearse(), "rehearsed"
    else:
        job.run()
        outcome.state = "finished"


def _run_job(config: DictConfig) -> None:
    """Launchers return nothing to the command, so each job leaves its outcome in the sweep's folder."""
    launch = HydraConfig.get()
    sweep_dir, is_one_of_many = Path(launch.sweep.dir), launch.mode == RunMode.MULTIRUN
    outcome = Outcome(launch.job.num if is_one_of_many else 0, " ".join(launch.overrides.task))
    file = sweep_dir / f"{outcome.number}.json"
    write_atomically(file, json.dumps(asdict(outcome)))
    try:
        with patch.dict(os.environ, {LEDGER_VARIABLE: str(sweep_dir / "ledger")}):
            _attempt(config, outcome, sweep_dir)
    except Exception as error:
        if not is_one_of_many:
            raise
        is_mistake = isinstance(error, UserError | HydraException | OmegaConfBaseException)
        outcome.state = "left out" if isinstance(error, ImpossibleCombination) else "failed"
        outcome.reason = _one_line(error) if is_mistake else f"{type(error).__name__}: {_one_line(error)}"
        outcome.exit_status = getattr(error, "exit_status", 2 if is_mistake else 1)
        if not is_mistake:
            traceback.print_exc()
    write_atomically(file, json.dumps(asdict(outcome)))


def _sweep_dir(arguments: Sequence[str]) -> Path:
    chosen = [argument for argument in arguments if argument.lstrip("+").startswith("runs_dir=")]
    runs_dir = Path(str(compose_config(chosen).runs_dir)).expanduser().resolve()
    return runs_dir / ".sweeps" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:6]}"


def run_sweep(arguments: Sequence[str]) -> Sweep:
    arguments = with_quoted_paths(arguments)
    try:
        folder = _sweep_dir(arguments)
        with ExitStack() as cleanup:
            if not {*arguments} & _ONLY_PRINT:
                _create(folder, cleanup)
            return _launch(arguments, folder)
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(_one_line(error)) from error


def _create(folder: Path, cleanup: ExitStack) -> None:
    """A command that runs nothing leaves no runs_dir behind."""
    runs_dir = folder.parents[1]
    if not runs_dir.exists():
        cleanup.callback(_remove_if_empty, folder.parent, runs_dir)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise UserError(f"cannot write to runs_dir {runs_dir}: {error.strerror}") from error


def _remove_if_empty(sweeps: Path, runs_dir: Path) -> None:
    with suppress(OSError):
        if list(runs_dir.iterdir()) == [sweeps]:
            sweeps.rmdir()
            runs_dir.rmdir()


def _launch(arguments: Sequence[str], folder: Path) -> Sweep:
    if _DRY_RUN in arguments and folder.exists():
        (folder / _DRY_RUN).touch()
    outcomes: list[Outcome] = []
    # Hydra rejects a flag between two overrides.
    flags = [each for each in arguments if each in MULTIRUN_FLAGS]
    others = [each for each in arguments if each not in (_DRY_RUN, *MULTIRUN_FLAGS)]
    try:
        # Hydra reads sys.argv, and only with HYDRA_FULL_ERROR does it leave errors to its caller.
        with (
            patch.object(sys, "argv", ["atebench run", *flags, *others]),
            patch.dict(os.environ, HYDRA_FULL_ERROR="1", ATEBENCH_SWEEP=str(folder)),
        ):
            hydra.main(config_path=str(CONF_DIR), config_name="config", version_base="1.3")(_run_job)()
    except Exception as error:
        # A launcher gives up when one of its processes dies. The outcomes say which.
        if not (folder / "multirun.yaml").exists() or not list(folder.glob("*.json")):
            raise
        outcomes.append(Outcome(sys.maxsize, "the launcher", reason=f"{type(error).__name__}: {_one_line(error)}"))
    finally:
        outcomes += [Outcome(**json.loads(file.read_bytes())) for file in folder.glob("*.json")]
        # A cluster's logs are worth keeping after a failure.
        if not ((folder / ".submitit").exists() and any(outcome.state == "failed" for outcome in outcomes)):
            shutil.rmtree(folder, ignore_errors=True)
    return Sweep(sorted(outcomes, key=lambda outcome: outcome.number))
