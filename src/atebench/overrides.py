"""From what users type to Hydra's override grammar."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from omegaconf import DictConfig

from atedata.errors import require_one_of

MULTIRUN_FLAGS = ("-m", "--multirun")
_PATH_SETTING = re.compile(
    r"(\+{0,2}(?:runs_dir|recordings|definitions|data\.(?:path|glossary)|llm\.(?:path|model)|method\.(?:model|prompts|knowledge)))=(.+)",
    re.DOTALL,
)


def quoted(setting: str, value: object) -> str:
    """An override whose value is text, whatever characters it has."""
    text = re.sub(r"(\\*)('|\Z)", lambda match: 2 * match[1] + (r"\'" if match[2] else ""), str(value))
    return f"{setting}='{text}'".replace("${", r"\${")


def with_quoted_paths(arguments: Sequence[str]) -> list[str]:
    """A path may hold spaces, commas and accents, or be a number. A list of several paths is still a sweep."""

    def fixed(argument: str) -> str:
        match = _PATH_SETTING.fullmatch(argument)
        if not match or match[2][0] in "'\"" or match[2].startswith("${") or match[2] == "null":
            return argument
        setting, value = match.groups()
        is_one = setting.endswith("runs_dir") or _exists(value) or not {*arguments} & {*MULTIRUN_FLAGS}
        if is_one and (_exists(value) or not setting.endswith(".model")):
            return quoted(setting, value)
        return argument

    return list(map(fixed, arguments))


def _exists(path: str) -> bool:
    return len(path) < 250 and Path(path).expanduser().exists()


def job_overrides(experiment: DictConfig, job: str, users: Sequence[str]) -> list[str]:
    """An experiment's named job is a line of overrides. The user's own come after it, and win."""
    require_one_of("job", job, list(experiment.jobs))
    return [*shlex.split(experiment.jobs[job]), *users]
