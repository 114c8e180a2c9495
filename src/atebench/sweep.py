"""`atebench run`: Hydra's command line around one job or many."""

import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from unittest.mock import patch

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from atebench.configuration import CONF_DIR, compose_config
from atebench.job import Job
from atebench.runfolder import RunFolder
from atedata.errors import UserError, require_one_of


def job_overrides(experiment: DictConfig, job: str, users: Sequence[str]) -> list[str]:
    """An experiment's named job is a line of overrides. The user's own come after it, and win."""
    require_one_of("job", job, list(experiment.jobs))
    return [*shlex.split(experiment.jobs[job]), *users]


def run_sweep(arguments: Sequence[str]) -> list[RunFolder]:
    finished: list[RunFolder] = []

    @hydra.main(config_path=str(CONF_DIR), config_name="config", version_base="1.3")
    def job(config: DictConfig) -> None:
        if config.job is not None:
            config = compose_config(job_overrides(config, config.job, HydraConfig.get().overrides.task))
        finished.append(Job(config).run())

    # Hydra reads sys.argv, and only with HYDRA_FULL_ERROR does it leave errors to its caller.
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(sys, "argv", ["atebench run", *arguments]),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1", ATEBENCH_HYDRA_DIR=scratch),
    ):
        try:
            job()
        except (HydraException, OmegaConfBaseException) as error:
            raise UserError(_one_line(error)) from error
    return finished


def _one_line(error: BaseException) -> str:
    lines = [line.strip() for line in str(error).split("Config search path")[0].splitlines() if line.strip()]
    return " ".join(lines) or (_one_line(error.__cause__) if error.__cause__ else type(error).__name__)
