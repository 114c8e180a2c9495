"""The life of every trained method: train or reuse, tune on the validation domain, extract, save."""

import json
import random
import tempfile
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from atedata.documents import Corpus, Document
from atedata.errors import UserError
from atedata.method import Account, Method, Prediction, Task
from atedata.sampling import distinct_sentences, favour_rare_terms
from atedata.storage import build_once, digest, link_tree
from atemodels.decision import Decision, Decoding
from atemodels.evidence import Evidence, ScoredSpans
from atemodels.hub import revision
from atemodels.recipe import Recipe

if TYPE_CHECKING:
    from atemodels.hardware import Hardware
    from atemodels.network import Network, Row


@dataclass(kw_only=True)
class TrainedMethod(Method):
    """Imports torch only when it must compute, so that a sweep passes quickly over what is stored."""

    model: str
    recipe: Recipe
    decoding: Decoding
    trainer: dict[str, Any]
    seed: int

    def __post_init__(self) -> None:
        if self.trainer.get("devices") != 1:
            raise UserError(
                "training runs on one device, so trainer.devices must be 1; choose it with CUDA_VISIBLE_DEVICES"
            )
        self._loaded: Network | None = None
        self._in_store = False
        self._metrics: dict[str, float] = {}

    @abstractmethod
    def network_settings(self) -> object:
        """The settings, beyond this class's, that shape the trained network."""

    def golds(self, task: Task) -> list[str]:
        """The gold standards that the network learns."""
        return [task.gold]

    def outputs(self, golds: list[str], gold: str) -> list[int]:
        """The network's outputs that answer for `gold`."""
        return [0]

    @abstractmethod
    def new_network(self, golds: list[str]) -> "Network": ...

    @abstractmethod
    def load_network(self, folder: Path) -> "Network": ...

    def inputs(self) -> dict[str, str]:
        return {self.model: revision(self.model)}

    def fit(self, task: Task) -> list[Prediction]:
        golds = self.golds(task)
        # Decoding is left out: runs that differ only there, or in the test set, share one model. But a fixed
        # threshold also decides which epoch is kept.
        key = digest(
            [type(self).__name__, self.version, self.inputs(), self.network_settings(), self.recipe, self.trainer],
            [self.seed, golds, self.decoding.threshold],
            [[corpus.digest for corpus in corpora] for corpora in (task.train, task.val)],
        )
        self._folder = build_once(task.model_store / key[:16], lambda folder: self._train(task, golds, folder))
        self._loaded, self._in_store = None, True
        self._metrics = json.loads((self._folder / "training.json").read_text(encoding="utf-8"))
        documents = _documents(task.val)
        evidence = Evidence(documents, self._score(documents))
        self._decision, _ = Decision.tuned(self.decoding, self.outputs(golds, task.gold), evidence, task.val)
        self._metrics["threshold"] = self._decision.threshold
        return self._decision.predictions(evidence)

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        return self._decision.predictions(Evidence(documents, self._score(documents)))

    def account(self) -> Account:
        return Account(self.model, self._metrics)

    def save(self, folder: Path) -> None:
        link_tree(self._folder / "network", folder / "network")
        self._decision.write(folder / "decision.json")

    def load(self, folder: Path) -> None:
        self._folder, self._loaded, self._in_store = folder, None, False
        self._decision = Decision.read(folder / "decision.json")

    @property
    def _hardware(self) -> "Hardware":
        from atemodels.hardware import Hardware

        return Hardware.choose(self.trainer)

    def _for_inference(self, folder: Path) -> "Network":
        network = self.load_network(folder)
        network.prepare_inference(self._hardware)
        return network

    def _score(self, documents: Sequence[Document]) -> ScoredSpans:
        stored = _spans_file(self._folder, documents)
        if self._in_store and stored.exists():
            return ScoredSpans.read(stored)
        self._loaded = self._loaded or self._for_inference(self._folder / "network")
        spans = self._loaded.score(documents, self._hardware)
        if self._in_store:
            spans.write(stored)
        return spans

    def sampler(
        self, network: "Network", corpora: Sequence[Corpus], golds: list[str]
    ) -> Callable[[random.Random], list["Row"]]:
        if self.recipe.drop_repeated_sentences:
            corpora = [distinct_sentences(corpus) for corpus in corpora]

        def rows(rng: random.Random) -> list["Row"]:
            drawn = []
            for corpus in corpora:
                if self.recipe.term_repeats:
                    terms = {term for gold in golds for term in corpus.annotations[gold].terms}
                    corpus = favour_rare_terms(corpus, self.recipe.term_repeats, terms, rng)
                drawn += network.rows(corpus, rng)
            return drawn

        return rows

    def _train(self, task: Task, golds: list[str], folder: Path) -> None:
        import torch

        from atemodels.training import train

        started = time.perf_counter()
        torch.manual_seed(self.seed)
        network = self.new_network(golds)
        network.prepare_training(self._hardware, _documents(task.train))
        documents = _documents(task.val)
        val = [replace(corpus, gold=golds[0]) for corpus in task.val]
        selection = Decoding(score="max", threshold=self.decoding.threshold)
        validations: list[ScoredSpans] = []

        def validate() -> float:
            # Through a saved copy, so that the model that is judged is exactly the one that is delivered.
            with tempfile.TemporaryDirectory(dir=folder) as scratch, torch.random.fork_rng(devices=[]):
                network.save(Path(scratch))
                validations.append(self._for_inference(Path(scratch)).score(documents, self._hardware))
            evidence = Evidence(documents, validations[-1])
            return Decision.tuned(selection, self.outputs(golds, golds[0]), evidence, val)[1]

        rows = self.sampler(network, task.train, golds)
        history = train(
            network, self.recipe, rows, validate, seed=self.seed, settings=self.trainer, wandb_run=task.wandb_run
        )
        best = history.index(max(history))
        validations[best].write(_spans_file(folder, documents))
        network.save(folder / "network")
        seconds = time.perf_counter() - started
        metrics = {"validations": len(history), "best_validation": best + 1, "train_seconds": seconds}
        (folder / "training.json").write_text(json.dumps(metrics), encoding="utf-8")


def _documents(corpora: Sequence[Corpus]) -> list[Document]:
    return [document for corpus in corpora for document in corpus.documents]


def _spans_file(folder: Path, documents: Sequence[Document]) -> Path:
    return folder / "spans" / f"{digest([document.digest for document in documents])[:16]}.safetensors"
