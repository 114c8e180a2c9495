"""One run: split, fit, extract, score, log."""

import logging
import re
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from omegaconf import DictConfig

from atebench.assessment import assess
from atebench.configuration import build, build_split, plain
from atebench.runfolder import RunFolder
from atebench.tracking import log_tables, tracked
from atedata.errors import UserError, require_between
from atedata.keyphrases import digests, has_keyphrases
from atedata.method import Account, Method, Prediction, Task
from atedata.splits import Split
from atedata.storage import digest, lock_for
from eval.scoring import corpus_signature, headline

log = logging.getLogger(__name__)

_FAILURES_SHOWN = 10
_LIBRARIES = ("atebench", "torch", "transformers", "pytorch-lightning", "datasets", "openai", "seqeval", "hydra-core")
# Boilerplate alone stays under this share of the test text.
_NOTABLE_LEAK = 0.05


class Job:
    """What a configuration describes. Its folder is known before it runs."""

    def __init__(self, config: DictConfig) -> None:
        require_between("seed", config.seed, 0, 2**32 - 1, whole=True)
        self.config = config
        self.method: Method = build(config.method)
        self.split: Split = build_split(config.data)
        if self.method.wants_in_domain_examples:
            self.split = self.split.with_in_domain_examples(config.seed)
        self.method.for_keyphrases, self.method.private = has_keyphrases(self.split.scored), self.split.private
        self.signature = corpus_signature(self.split.scored, self.split.protocol)
        self._inputs = self.method.inputs()
        self._runs_dir = Path(str(config.runs_dir)).expanduser()
        self.folder = RunFolder(self._runs_dir / self._folder_name())

    def _folder_name(self) -> str:
        method, split = self.method, self.split
        data = [digests(split.train), digests(split.val), split.scored.digest, split.has_test, split.k]
        key = digest(type(method).__name__, method.version, method, self._inputs, data, self.signature)
        return re.sub(r"[^\w.]+", "-", f"{method.name}-{split.scored.name}-{split.scored.gold}"[:120]) + f"-{key[:10]}"

    @property
    def is_done(self) -> bool:
        return self.folder.finished and bool(self.folder.metrics()["complete"])

    def run(self) -> RunFolder:
        """Does nothing if a complete run of exactly this exists."""
        try:
            lock = lock_for(self.folder.path)
        except OSError as error:
            raise UserError(f"cannot write to runs_dir {self._runs_dir}: {error.strerror}") from error
        with lock:
            if self.is_done:
                log.info("Already finished: %s", self.folder.path)
            else:
                log.info("Running %s", self.folder.path)
                self._run_anew()
        return self.folder

    def rehearse(self) -> dict[str, float]:
        """What running this would pay for."""
        return {} if self.is_done else self.method.rehearse(self._task(), self.split.scored.documents)

    def _task(self, wandb_run: Any = None) -> Task:
        split = self.split
        return Task(
            train=split.train,
            val=split.val,
            unlabelled=split.scored.documents if split.has_test else (),
            lang=split.scored.lang,
            gold=split.scored.gold,
            model_store=self._runs_dir / ".models",
            wandb_run=wandb_run,
            val_is_target=split.val_is_target,
        )

    def _description(self) -> dict[str, Any]:
        """The same names on every track."""
        scored, protocol = self.split.scored, self.split.protocol
        return {
            "signature": self.signature,
            "headline": headline(protocol),
            "method": self.method.name,
            "task": "keyphrases" if has_keyphrases(scored) else "terms",
            "corpus": scored.name.partition("/")[0],
            "test": scored.name.partition("/")[2],
            "lang": scored.lang,
            "gold_list": scored.gold,
            "protocol": protocol,
            "seed": self.config.seed,
        }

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
        logged = {**record, "run": self._description()}
        with tracked(plain(config.wandb), folder.path, folder.path.name, self.method.name, logged) as wandb_run:
            predictions, val_predictions, seconds = self._fit_and_extract(self._task(wandb_run))
            account = self.method.account()
            assessment = assess(predictions, val_predictions, split, account)
            metrics = self._description() | self._provenance(account, predictions, assessment.metrics)
            metrics |= {
                "score": assessment.metrics[metrics["headline"]],
                **assessment.metrics,
                **seconds,
                **account.metrics,
            }
            folder.write_analysis(assessment.analysis)
            wandb_run.summary.update(metrics)
            if not split.private or config.wandb.upload_text:
                log_tables(wandb_run, assessment.entries)
            folder.write_metrics(metrics)

    def _fit_and_extract(self, task: Task) -> tuple[list[Prediction], list[Prediction] | None, dict[str, float]]:
        method, folder, documents = self.method, self.folder, self.split.scored.documents
        started = time.perf_counter()
        val_predictions = method.fit(task)
        fitted = time.perf_counter()
        validated = {prediction.id: prediction for prediction in val_predictions or []}
        if not self.split.has_test and all(document.id in validated for document in documents):
            predictions = [validated[document.id] for document in documents]
        else:
            predictions = method.extract(documents)
        seconds = {"fit_seconds": fitted - started, "extract_seconds": time.perf_counter() - fitted}

        folder.write_predictions(predictions)
        if not method.for_keyphrases:
            folder.write_terms(predictions, documents)
        if val_predictions is not None:
            folder.write_predictions(val_predictions, validation=True)
        method.save(folder.model_dir)
        return predictions, val_predictions, seconds

    def _provenance(self, account: Account, predictions: list[Prediction], scores: dict[str, Any]) -> dict[str, Any]:
        split = self.split
        failures = [f"{prediction.id}: {failure}" for prediction in predictions for failure in prediction.failures]
        for failure in failures[:_FAILURES_SHOWN]:
            log.warning("No answer for part of %s", failure)
        if failures:
            log.warning("The run is incomplete: %s lists %d failures", self.folder.predictions_file(), len(failures))
        notes = [split.note, None if split.has_test else "Scored on the validation set.", *account.notes]
        if (leak := scores["leak/train_text"]) > _NOTABLE_LEAK and (account.supervised or account.shown):
            notes.append(f"{leak:.0%} of the test text is also in the training data.")
        family, *_, domain = split.scored.name.split("/")
        counts_sentences = isinstance(split.train, tuple) and not has_keyphrases(split.scored)
        return {
            "model": account.model,
            "provenance": account.provenance,
            "supervised": account.supervised,
            "complete": not failures,
            "failures": len(failures),
            "used_unlabelled_text": account.used_unlabelled_text,
            "tuned_on_test_domain": f"{family}/{domain}" in account.tuned_on,
            "notes": [note for note in notes if note],
            "trained_on": sorted({corpus.name for corpus in (split.train if counts_sentences else split.train[:1])}),
            "validated_on": sorted({corpus.name for corpus in split.val}),
            "labelled_sentences": sum(each.sentence_count for each in (*split.train, *split.val))
            if counts_sentences
            else None,
        }
