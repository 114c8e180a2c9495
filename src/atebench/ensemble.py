"""A method over members of any track, tuned on their stored validation predictions."""

import shlex
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from omegaconf import OmegaConf

from atebench.configuration import compose_config
from atebench.job import Job
from atebench.runfolder import RunFolder, read_predictions
from atedata.documents import Corpus, Document, Span
from atedata.errors import ImpossibleCombination, UserError
from atedata.method import Account, Method, Prediction, Task
from atedata.storage import link_tree
from atedata.tags import ranges_of
from atemodels.decision import Decision, Decoding
from atemodels.evidence import Evidence, ScoredSpans


@dataclass(kw_only=True)
class Ensemble(Method):
    version: ClassVar[int] = 1

    # Each a line of overrides, as for a run of its own.
    members: list[str]
    decoding: dict[str, Any]
    # The ensemble's own data, seed, runs_dir and wandb, which its members take over.
    shared: dict[str, Any] = field(compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.members, list) or len(set(map(str, self.members))) < 2:
            raise UserError("method.members needs two or more different lines of overrides")
        self._decoding = Decoding(**self.decoding)
        self._runs: list[RunFolder] = []
        self._tested: tuple[Document, ...] | None = None

    def _job(self, member: str, **data: Any) -> Job:
        config = compose_config([f"seed={self.shared['seed']}", *shlex.split(str(member))])
        # A member keeps its own choice of training data unless the ensemble has made one.
        chosen = {key: config.data[key] for key in ("train_langs",) if self.shared["data"][key] is None}
        chosen |= {"train": config.data.train} if config.data.train is not None else {}
        OmegaConf.set_struct(config, False)
        config.data = {**self.shared["data"], **chosen, **data}
        config.runs_dir, config.wandb = self.shared["runs_dir"], self.shared["wandb"]
        job = Job(config)
        if job.method.wants_in_domain_examples:
            raise UserError(f"the member {member!r} sees test labels, so it cannot be part of an ensemble")
        return job

    @cached_property
    def _jobs(self) -> list[Job]:
        return [self._job(member) for member in self.members]

    def inputs(self) -> dict[str, str]:
        return {f"member {number}": job.folder.path.name for number, job in enumerate(self._jobs, start=1)}

    def fit(self, task: Task) -> list[Prediction]:
        if not task.val:
            raise ImpossibleCombination("an ensemble needs a validation set")
        self._runs, self._tested = [job.run() for job in self._jobs], self._jobs[0].split.scored.documents
        documents = [document for corpus in task.val for document in corpus.documents]
        by_member = [
            [prediction for corpus in task.val for prediction in self._validation(member, run, corpus)]
            for member, run in zip(self.members, self._runs, strict=True)
        ]
        evidence = _evidence(documents, by_member, self.for_keyphrases)
        self._decision, _ = Decision.tuned(self._decoding, list(range(len(by_member))), evidence, task.val)
        return _with_failures(self._decision.predictions(evidence), by_member)

    def _validation(self, member: str, run: RunFolder, corpus: Corpus) -> list[Prediction]:
        """A member that did not use this validation set is run on it now."""
        file = run.predictions_file(validation=True)
        stored = {prediction.id: prediction for prediction in read_predictions(file)} if file.exists() else {}
        if all(document.id in stored for document in corpus.documents):
            return [stored[document.id] for document in corpus.documents]
        job = self._on_validation(member, corpus)
        if job.split.scored.digest != corpus.digest:
            raise ImpossibleCombination(f"the member {member!r} cannot be run on the ensemble's validation set")
        return read_predictions(job.run().predictions_file())

    def _on_validation(self, member: str, corpus: Corpus) -> Job:
        usual, data = self._jobs[self.members.index(member)], {}
        if "val" in usual.config.data and usual.config.data.train is None:
            # Without a test set, the test domain would become a training domain.
            data["train"] = sorted({each.name.rpartition("/")[2] for each in usual.split.train})
        return self._job(member, test="none", limit=None, lang=corpus.lang, **data)

    def rehearse(self, task: Task, documents: Sequence[Document]) -> dict[str, float]:
        totals: Counter[str] = Counter()
        for member, job in zip(self.members, self._jobs, strict=True):
            totals.update(own := job.rehearse())
            for corpus in task.val if own and job.split.has_test else ():
                totals.update(self._on_validation(member, corpus).rehearse())
        return dict(totals)

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        if tuple(documents) == self._tested:
            by_member = [read_predictions(run.predictions_file()) for run in self._runs]
        else:
            by_member = [method.extract(documents) for method in self.parts()]
        evidence = _evidence(documents, by_member, self._decision.per_document)
        return _with_failures(self._decision.predictions(evidence), by_member)

    def parts(self) -> list[Method]:
        return self._loaded

    @cached_property
    def _loaded(self) -> list[Method]:
        return [run.load_method() for run in self._runs]

    def account(self) -> Account:
        members = [run.metrics() for run in self._runs]
        costs = {key for metrics in members for key in metrics if key.endswith(("_seconds", "_tokens", "cost"))}
        return Account(
            " + ".join(dict.fromkeys(metrics["model"] for metrics in members)),
            {
                "threshold": self._decision.threshold,
                **{f"members/{key}": sum(metrics.get(key, 0) for metrics in members) for key in sorted(costs)},
            },
            used_unlabelled_text=any(metrics["used_unlabelled_text"] for metrics in members),
            supervised=any(metrics["supervised"] for metrics in members),
            tuned_on=tuple(domain for job in self._jobs for domain in getattr(job.method, "tuned_on", ())),
            # The members' own runs have that check.
            shown=None,
        )

    def save(self, folder: Path) -> None:
        for number, run in enumerate(self._runs):
            copy = folder / "members" / str(number)
            copy.mkdir(parents=True)
            for name in ("config.yaml", "metrics.json"):
                shutil.copy(run.path / name, copy)
            if run.model_dir.exists():
                link_tree(run.model_dir, RunFolder(copy).model_dir)
        self._decision.write(folder / "decision.json")

    def load(self, folder: Path) -> None:
        self._runs = [RunFolder(folder / "members" / str(number)) for number in range(len(self.members))]
        self._decision = Decision.read(folder / "decision.json")


def _evidence(documents: Sequence[Document], by_member: Sequence[Sequence[Prediction]], per_document: bool) -> Evidence:
    """Members take the place of a network's outputs."""
    places, rows = [], []
    for index, (document, *predictions) in enumerate(zip(documents, *by_member, strict=True)):
        scores: dict[Span, list[float]] = {}
        for member, prediction in enumerate(predictions):
            for phrase in prediction.phrases:
                for span in phrase.spans:
                    scores.setdefault(span, [0.0] * len(by_member))[member] = phrase.score
        words = [word for sentence in document.sentences for word in sentence]
        for span, (first, stop) in zip(scores, ranges_of(words, scores), strict=True):
            places.append((index, *span, stop - first))
        rows.append(np.array(list(scores.values())).reshape(-1, len(by_member)))
    return Evidence(documents, ScoredSpans.joined(places, rows, len(by_member)), per_document)


def _with_failures(predictions: list[Prediction], by_member: Sequence[Sequence[Prediction]]) -> list[Prediction]:
    return [
        Prediction(prediction.id, prediction.phrases, tuple(failure for own in members for failure in own.failures))
        for prediction, *members in zip(predictions, *by_member, strict=True)
    ]
