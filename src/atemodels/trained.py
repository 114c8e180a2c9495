"""The life of a method that learns to score spans: train or reuse, tune on the validation set, extract, save."""

import random
import shutil
import tempfile
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from atedata.documents import Corpus, Document
from atedata.errors import ImpossibleCombination
from atedata.keyphrases import digests, has_keyphrases
from atedata.method import Account, Method, Prediction, Task
from atedata.sampling import distinct_sentences, favour_rare_terms
from atedata.storage import digest, link_tree
from atemodels.decision import Decision, Decoding
from atemodels.evidence import Evidence, ScoredSpans
from atemodels.hub import revision
from atemodels.recipe import Recipe
from atemodels.store import Workshop, trained_once, trainer_settings

if TYPE_CHECKING:
    from atemodels.hardware import Hardware
    from atemodels.network import Network, Row

# Of a training set this small, no sentence is spared.
_FEW_SENTENCES = 4000


@dataclass(kw_only=True)
class TrainedMethod(Method):
    """Imports torch only when it must compute, so that a sweep passes quickly over what is stored."""

    model: str
    recipe: Recipe
    decoding: Decoding
    trainer: dict[str, Any]
    seed: int
    # The CORPUS/DOMAIN pairs on whose scores the recipe was chosen, which reports mark.
    tuned_on: list[str] = field(default_factory=list, compare=False)

    def __post_init__(self) -> None:
        self.trainer = trainer_settings(self.trainer)
        self._loaded: Network | None = None
        self._in_store = False
        self._metrics: dict[str, float] = {}

    @abstractmethod
    def network_settings(self) -> object:
        """The settings, beyond this class's, that shape the trained network."""

    def golds(self, task: Task) -> list[str]:
        """The gold standards that the network learns."""
        return [task.train[0].gold]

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
        if not (task.train and task.val):
            raise ImpossibleCombination(f"{self.name} needs training and validation data")
        golds = self.golds(task)
        # Decoding is left out: runs that differ only there, or in the test set, share one model. But a fixed
        # threshold also decides which epoch is kept.
        key = digest(
            [type(self).__name__, self.version, self.inputs(), self.network_settings(), self.recipe, self.trainer],
            [self.seed, golds, self.decoding.threshold],
            [digests(task.train), digests(task.val)],
        )
        self._folder, self._metrics = trained_once(task, key, self.trainer["devices"], self._train)
        self._loaded, self._in_store = None, True
        documents = _documents(task.val)
        evidence = Evidence(documents, self._score(documents), has_keyphrases(task.val[0]))
        self._decision, _ = Decision.tuned(self.decoding, self.outputs(golds, task.train[0].gold), evidence, task.val)
        self._metrics["threshold"] = self._decision.threshold
        return self._decision.predictions(evidence)

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        return self._decision.predictions(Evidence(documents, self._score(documents), self._decision.per_document))

    def account(self) -> Account:
        return Account(self.model, self._metrics, supervised=True, tuned_on=tuple(self.tuned_on))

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

    def _scored_by(self, network: "Network", documents: Sequence[Document]) -> ScoredSpans:
        started = time.perf_counter()
        return replace(network.score(documents, self._hardware), seconds=time.perf_counter() - started)

    def _for_inference(self, folder: Path) -> "Network":
        network = self.load_network(folder)
        network.prepare_inference(self._hardware)
        return network

    def _score(self, documents: Sequence[Document]) -> ScoredSpans:
        stored = _spans_file(self._folder, documents) if self._in_store else None
        if stored and stored.exists():
            spans = ScoredSpans.read(stored)
        else:
            self._loaded = self._loaded or self._for_inference(self._folder / "network")
            spans = self._scored_by(self._loaded, documents)
            if stored:
                spans.write(stored)
        self._metrics["inference_seconds"] = spans.seconds
        return spans

    def sampler(
        self, network: "Network", corpora: Sequence[Corpus], golds: list[str]
    ) -> Callable[[random.Random], Iterator["Row"]]:
        # Whether a phrase is a keyphrase depends on its whole document, so those are never thinned.
        has_terms = not has_keyphrases(corpora[0])
        has_plenty = has_terms and sum(corpus.sentence_count for corpus in corpora) > _FEW_SENTENCES

        def rows(rng: random.Random) -> Iterator["Row"]:
            for corpus in corpora:
                if self.recipe.drop_repeated_sentences and has_terms:
                    corpus = distinct_sentences(corpus)
                if self.recipe.term_repeats and has_plenty:
                    terms = {term for gold in golds for term in corpus.annotations[gold].terms}
                    corpus = favour_rare_terms(corpus, self.recipe.term_repeats, terms, rng)
                yield from network.rows(corpus, rng)

        return rows

    def _train(self, task: Task, workshop: Workshop) -> dict[str, float]:
        import torch

        from atemodels.lightning_module import Lesson
        from atemodels.training import train

        torch.manual_seed(self.seed)
        golds = self.golds(task)
        network = self.new_network(golds)
        network.prepare_training(self._hardware, (document for corpus in task.train for document in corpus.documents))
        documents = _documents(task.val)
        val = [replace(corpus, gold=golds[0]) if golds[0] in corpus.annotations else corpus for corpus in task.val]
        selection = Decoding(score="max", threshold=self.decoding.threshold)

        def validate(number: int) -> float:
            # Through a saved copy, so that the model that is judged is exactly the one that is delivered.
            with tempfile.TemporaryDirectory(dir=workshop.scratch) as copy:
                network.save(Path(copy))
                spans = self._scored_by(self._for_inference(Path(copy)), documents)
            spans.write(workshop.scratch / f"validation-{number + 1}")
            evidence = Evidence(documents, spans, has_keyphrases(val[0]))
            return Decision.tuned(selection, self.outputs(golds, golds[0]), evidence, val)[1]

        lesson = Lesson(network, self.recipe, self.sampler(network, task.train, golds), validate, self.seed)
        metrics = train(lesson, self.trainer, workshop)
        (workshop.product / "spans").mkdir()
        best = workshop.scratch / f"validation-{metrics['best_validation']}"
        shutil.copy(best, _spans_file(workshop.product, documents))
        network.save(workshop.product / "network")
        return metrics


def _documents(corpora: Sequence[Corpus]) -> list[Document]:
    return [document for corpus in corpora for document in corpus.documents]


def _spans_file(folder: Path, documents: Sequence[Document]) -> Path:
    return folder / "spans" / f"{digest([document.digest for document in documents])[:16]}.safetensors"
