"""One run: split, fit, extract, score, log."""

import logging
import re
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from omegaconf import DictConfig

from atebench.configuration import build, plain
from atebench.runfolder import RunFolder
from atebench.tracking import tracked
from atedata.errors import UserError, require_between
from atedata.method import Method, Prediction, Task
from atedata.splits import Split
from atedata.storage import digest, lock_for
from eval.terms import corpus_signature, count_predictions

log = logging.getLogger(__name__)

_FAILURES_SHOWN = 10
_LIBRARIES = ("atebench", "torch", "transformers", "pytorch-lightning", "datasets", "openai", "seqeval", "hydra-core")


class Job:
    """What a configuration describes. Its folder is known before it runs."""

    def __init__(self, config: DictConfig) -> None:
        require_between("seed", config.seed, 0, 2**32 - 1, whole=True)
        self.config = config
        self.method: Method = build(config.method)
        self.split: Split = build(config.data)
        if self.method.wants_in_domain_examples:
            self.split = self.split.with_in_domain_examples(config.seed)
        self._inputs = self.method.inputs()
        self._runs_dir = Path(str(config.runs_dir)).expanduser()
        self.folder = RunFolder(self._runs_dir / _folder_name(self.method, self._inputs, self.split))

    def run(self) -> RunFolder:
        """Does nothing if a complete run of exactly this exists."""
        try:
            lock = lock_for(self.folder.path)
        except OSError as error:
            raise UserError(f"cannot write to runs_dir {self._runs_dir}: {error.strerror}") from error
        with lock:
            if self.folder.finished and self.folder.metrics()["complete"]:
                log.info("Already finished: %s", self.folder.path)
            else:
                log.info("Running %s", self.folder.path)
                self._run_anew()
        return self.folder

    def _run_anew(self) -> None:
        config, folder, split = self.config, self.folder, self.split
        folder.clear_results()
        record = {
            "method": plain(config.method),
            "data": plain(config.data),
            "seed": config.seed,
            "inputs": self._inputs,
            "versions": {library: version(library) for library in _LIBRARIES},
        }
        folder.write_config(record)
        with tracked(plain(config.wandb), folder.path, record) as wandb_run:
            task = Task(
                train=split.train,
                val=split.val,
                unlabelled=split.scored.documents if split.has_test else (),
                lang=split.scored.lang,
                gold=split.scored.gold,
                model_store=self._runs_dir / ".models",
                wandb_run=wandb_run,
            )
            metrics = _fit_and_score(self.method, task, split, folder) | {"seed": config.seed}
            wandb_run.summary.update(metrics)
            folder.write_metrics(metrics)


def _folder_name(method: Method, inputs: dict[str, str], split: Split) -> str:
    data = [[corpus.digest for corpus in corpora] for corpora in (split.train, split.val, [split.scored])]
    signature = corpus_signature(split.scored)
    key = digest(type(method).__name__, method.version, method, inputs, data, split.has_test, signature)
    return re.sub(r"[^\w.]+", "-", f"{method.name}-{split.scored.name}-{split.scored.gold}-{key[:10]}")


def _fit_and_score(method: Method, task: Task, split: Split, folder: RunFolder) -> dict[str, Any]:
    from eval.spans import span_scores

    started = time.perf_counter()
    val_predictions = method.fit(task)
    fitted = time.perf_counter()
    validated = {prediction.id: prediction for prediction in val_predictions or []}
    if not split.has_test and all(document.id in validated for document in split.scored.documents):
        predictions = [validated[document.id] for document in split.scored.documents]
    else:
        predictions = method.extract(split.scored.documents)
    extracted = time.perf_counter()

    folder.write_predictions(predictions)
    folder.write_terms(predictions, split.scored.documents)
    if val_predictions is not None:
        folder.write_predictions(val_predictions, validation=True)
    method.save(folder.model_dir)

    account = method.account()
    failures = [f"{prediction.id}: {failure}" for prediction in predictions for failure in prediction.failures]
    for failure in failures[:_FAILURES_SHOWN]:
        log.warning("No answer for part of %s", failure)
    if failures:
        log.warning("The run is incomplete: %s lists %d failures", folder.predictions_file(), len(failures))
    notes = [split.note, None if split.has_test else "Scored on the validation domain.", *account.notes]
    return {
        "signature": corpus_signature(split.scored),
        "method": method.name,
        "model": account.model,
        "provenance": account.provenance,
        "complete": not failures,
        "failures": len(failures),
        "used_unlabelled_text": account.used_unlabelled_text,
        "notes": [note for note in notes if note],
        **count_predictions(predictions, split.scored).scores(),
        **{f"span/{name}": score for name, score in span_scores(predictions, split.scored).items()},
        **(_validation_scores(val_predictions, split) if val_predictions else {}),
        "fit_seconds": fitted - started,
        "extract_seconds": extracted - fitted,
        **account.metrics,
    }


def _validation_scores(predictions: Sequence[Prediction], split: Split) -> dict[str, float]:
    f1 = {f"val/{corpus.lang}/f1": count_predictions(predictions, corpus).f1 for corpus in split.val}
    return {"val/f1": sum(f1.values()) / len(f1), **f1}
