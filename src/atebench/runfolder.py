"""The files that a run writes, and reading them back."""

import csv
import io
import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from atebench.configuration import build_stored
from atedata.documents import Document
from atedata.errors import UserError
from atedata.files import read_text
from atedata.matching import TermMatcher
from atedata.method import Method, Phrase, Prediction, best_phrases
from atedata.storage import write_atomically
from atedata.tables import as_cell

FORMAT_VERSION = 1


def _fields(value: Phrase | Prediction) -> dict[str, Any]:
    return {name: field for name, field in vars(value).items() if field is not None}


def read_predictions(path: Path) -> list[Prediction]:
    predictions = []
    for number, line in enumerate(read_text(path, limit=None).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            phrases = tuple(
                Phrase(**{**phrase, "spans": tuple(map(tuple, phrase["spans"]))}) for phrase in record["phrases"]
            )
            predictions.append(Prediction(record["id"], phrases, tuple(record["failures"])))
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path}, line {number}: not a line of a run's predictions.jsonl ({error!r})") from error
    return predictions


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def model_dir(self) -> Path:
        return self.path / "model"

    @property
    def finished(self) -> bool:
        return (self.path / "metrics.json").exists()

    def clear_results(self) -> None:
        (self.path / "metrics.json").unlink(missing_ok=True)
        shutil.rmtree(self.model_dir, ignore_errors=True)

    def load_method(self) -> Method:
        """The run's method, ready to extract from other documents."""
        metrics, settings = self.metrics(), self.config().method
        if "trainer" in settings:
            # The model runs on what this machine has, not on the device that trained it.
            settings.trainer.accelerator = "auto"
        method: Method = build_stored(settings)
        method.for_keyphrases = metrics["task"] == "keyphrases"
        method.load(self.model_dir)
        return method

    def metrics(self) -> dict[str, Any]:
        try:
            metrics: dict[str, Any] = json.loads((self.path / "metrics.json").read_bytes())
            version = metrics["format_version"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self.path} is not a finished run ({error!r})") from error
        if version > FORMAT_VERSION:
            raise UserError(f"{self.path} was written by a newer atebench (format {version}); upgrade to read it")
        return metrics

    def write_metrics(self, metrics: Mapping[str, Any]) -> None:
        content = json.dumps({"format_version": FORMAT_VERSION, **metrics}, indent=2, ensure_ascii=False)
        write_atomically(self.path / "metrics.json", content + "\n")

    def analysis(self) -> dict[str, Any]:
        """Empty for a run of which only the metrics and the configuration were kept."""
        file = self.path / "analysis.json"
        return dict(json.loads(file.read_bytes())) if file.exists() else {}

    def write_analysis(self, analysis: Mapping[str, Any]) -> None:
        write_atomically(self.path / "analysis.json", json.dumps(analysis, separators=(",", ":")))

    def config(self) -> DictConfig:
        config = OmegaConf.load(self.path / "config.yaml")
        assert isinstance(config, DictConfig)
        return config

    def write_config(self, config: Mapping[str, Any]) -> None:
        write_atomically(self.path / "config.yaml", OmegaConf.to_yaml(dict(config)))

    def predictions_file(self, validation: bool = False) -> Path:
        return self.path / ("predictions.val.jsonl" if validation else "predictions.jsonl")

    def write_predictions(self, predictions: Sequence[Prediction], validation: bool = False) -> None:
        lines = (json.dumps(prediction, default=_fields) + "\n" for prediction in predictions)
        write_atomically(self.predictions_file(validation), "".join(lines))

    def write_terms(self, predictions: Sequence[Prediction], documents: Sequence[Document]) -> None:
        terms = {key: phrase for key, phrase in best_phrases(predictions).items() if phrase.accepted}
        frequency = TermMatcher(terms).count(documents)
        table = io.StringIO()
        writer = csv.writer(table, delimiter="\t", lineterminator="\n")
        writer.writerow(["term", "score", "frequency"])
        for key, phrase in sorted(terms.items(), key=lambda item: (-item[1].score, -frequency[item[0]], item[0])):
            writer.writerow([as_cell(" ".join(phrase.text.split())), f"{phrase.score:.4f}", frequency[key] or 1])
        write_atomically(self.path / "terms.tsv", table.getvalue())


def find_runs(folders: Sequence[Path]) -> list[RunFolder]:
    runs = []
    for folder in folders:
        found = []
        for parent, children, files in os.walk(folder):
            if "metrics.json" in files:
                found.append(Path(parent) / "metrics.json")
            # Not into a run: an ensemble's model holds copies of its members'.
            children[:] = (
                []
                if "config.yaml" in files and "metrics.json" in files
                else sorted(name for name in children if name[0] != "." and name not in ("model", "wandb"))
            )
        if not found:
            raise UserError(f"no finished run in {folder}")
        runs += [RunFolder(path.parent.resolve()) for path in found]
    return list(dict.fromkeys(runs))
