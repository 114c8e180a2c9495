"""Finished runs, and which of them are repeats of one system."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from atebench.runfolder import RunFolder
from atedata.errors import UserError

# Runs that differ only in these are repeats or folds of one system.
_NOT_SETTINGS = ("seed", "shared", "corpus", "name", "tuned_on", "checkpoint_seconds", "_target_")
_FOLDS = ("data.val", "data.test", "data.lang", "data.gold", "data.limit", "data.protocol", "data.k")
_OPERATIONAL = ("concurrency", "timeout", "deadline", "budget", "api_key_env", "contact", "log_every_n_steps")


def _flattened(node: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in node.items():
        if name in _NOT_SETTINGS or name in _OPERATIONAL or prefix + name in _FOLDS:
            continue
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, "null" if value is None else str(value)


@dataclass(frozen=True)
class Run:
    folder: RunFolder

    @cached_property
    def metrics(self) -> dict[str, Any]:
        return self.folder.metrics()

    @cached_property
    def analysis(self) -> dict[str, Any]:
        return self.folder.analysis()

    @cached_property
    def settings(self) -> dict[str, str]:
        try:
            # OmegaConf takes twenty times as long.
            config = yaml.load((self.folder.path / "config.yaml").read_bytes(), yaml.CSafeLoader)
            return dict(_flattened({"method": config["method"], "data": config["data"]}))
        except (OSError, yaml.YAMLError, KeyError, TypeError) as error:
            raise UserError(f"{self.folder.path} has no readable config.yaml ({error!r})") from error

    @property
    def system(self) -> tuple[object, ...]:
        return self.metrics["method"], self.metrics["model"], self.metrics["complete"], *sorted(self.settings.items())

    @property
    def validation_domains(self) -> list[str]:
        return sorted({name.rpartition("/")[2] for name in self.metrics["validated_on"]})

    @property
    def seconds(self) -> float | None:
        """What the result took to compute, even if this run found it in a cache. A replay has no such figure."""
        own = self.metrics
        if own["provenance"] == "replayed":
            return None
        extraction = own.get("inference_seconds", own["extract_seconds"])
        if own.get("llm/new_replies") != own.get("llm/requests"):
            extraction = max(extraction, own["llm/reply_seconds"])
        members = sum(own.get(f"members/{key}_seconds", 0) for key in ("train", "inference", "llm/reply"))
        return float(own.get("train_seconds", 0) + extraction + members)


def systems_of(runs: Sequence[Run]) -> list[list[Run]]:
    """Two runs with the same seed and fold differ in their inputs or their code, so they are two systems."""
    systems: dict[object, list[Run]] = {}
    taken: set[object] = set()
    for run in runs:
        repeat, copy = (run.metrics["signature"], run.metrics["seed"], *run.validation_domains), 0
        while (run.system, copy, repeat) in taken:
            copy += 1
        taken.add((run.system, copy, repeat))
        systems.setdefault((run.system, copy), []).append(run)
    return list(systems.values())


def distinctions(systems: Sequence[Sequence[Run]]) -> list[str]:
    """For each system, the settings that tell it from others of the same method and model."""
    namesakes: dict[tuple[str, str], list[Run]] = {}
    for run, *_ in systems:
        namesakes.setdefault((run.metrics["method"], run.metrics["model"]), []).append(run)
    labels = []
    for run, *_ in systems:
        others = namesakes[run.metrics["method"], run.metrics["model"]]
        differing = [
            key for key in run.settings if any(other.settings.get(key) != run.settings[key] for other in others)
        ]
        # The amount of data says enough; the epochs only follow from it.
        if len({other.settings.get("data.labelled") for other in others}) == len(others) > 1:
            differing = ["data.labelled"]
        label = " ".join(f"{key.rpartition('.')[2]}={run.settings[key]}" for key in differing)
        labels.append(label or (run.folder.path.name[-10:] if len(others) > 1 else ""))
    return labels
