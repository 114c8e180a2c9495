"""What methods with demonstrations share: from the setting to a selector."""

import random
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from atedata.documents import Corpus, Document
from atedata.errors import ImpossibleCombination, require_one_of
from atedata.keyphrases import digests
from atedata.method import Account, Task
from atedata.storage import build_once, digest
from atemodels.hub import revision
from promptate.prompted import PromptedMethod
from promptate.retrieval.evaluator import Shown, predicted_quality
from promptate.retrieval.pool import Demonstration, Pool
from promptate.retrieval.retriever import checkpoints
from promptate.retrieval.selector import Selector, encoders_in
from promptate.retrieval.settings import Retrieval

_RETRIEVERS = ("retriever", "retriever+target")


@dataclass(kw_only=True)
class FewShotMethod(PromptedMethod):
    selectors: ClassVar[tuple[str, ...]] = ("none", "fixed", "random", "embedding", *_RETRIEVERS)

    demonstrations: str
    retrieval: Retrieval
    seed: int

    def __post_init__(self) -> None:
        super().__post_init__()
        self.demonstrations = self.demonstrations or "none"
        require_one_of("method.demonstrations", self.demonstrations, self.selectors)
        self._shown: dict[str, list[str]] = {}
        self._retriever_metrics: dict[str, float] = {}

    @property
    @abstractmethod
    def counts(self) -> tuple[int, int]:
        """How many demonstrations with phrases a prompt has, and how many without."""

    @abstractmethod
    def labelled(self, corpus: Corpus) -> Iterator[Demonstration]:
        """The corpus in the units that this method asks about."""

    @abstractmethod
    def units(self, document: Document) -> list[str]: ...

    @abstractmethod
    def trial_answers(self, asked: Sequence[tuple[str, str]], shown: Shown) -> list[list[str]]:
        """The phrases for (text, domain) pairs, for the evaluator."""

    def pool_settings(self) -> object:
        """What shapes the results of `labelled`."""
        return None

    def fixed_examples(self, corpora: Sequence[Corpus], count: int) -> list[Demonstration]:
        examples = [each for each in self.labelled(corpora[0]) if each.phrases]
        return random.Random(self.seed).sample(examples, min(count, len(examples)))

    def inputs(self) -> dict[str, str]:
        models = {"embedding": [self.retrieval.embedder]}.get(self.demonstrations, [])
        models = [self.retrieval.embedder, self.retrieval.encoder] if self.demonstrations in _RETRIEVERS else models
        return super().inputs() | {model: revision(model) for model in models}

    def fit(self, task: Task) -> None:
        self._selector = Selector(self.retrieval, self.seed)
        if self.demonstrations == "none":
            return
        if not task.train:
            raise ImpossibleCombination(f"method.demonstrations={self.demonstrations} needs training data")
        corpora = task.train
        if isinstance(corpora, tuple):
            corpora = tuple(corpus for corpus in corpora if corpus.lang == task.lang) or corpora
        if self.demonstrations in ("fixed", "in_domain"):
            self._selector.fixed = self.fixed_examples(corpora, self.counts[0])
            return
        if self.demonstrations == "retriever+target":
            self._selector.fixed = self._target_examples(task)
        self._selector.pool, self._selector.counts = self._pool(task, corpora), self.counts
        if self.demonstrations in _RETRIEVERS:
            self._fit_retriever(task, self._selector.pool)
        elif self.demonstrations == "embedding":
            self._selector.encoders = (self.retrieval.embedder, self.retrieval.embedder)

    def _target_examples(self, task: Task) -> list[Demonstration]:
        own = [corpus for corpus in task.val if corpus.lang == task.lang]
        if not (own and task.unlabelled and task.val_is_target):
            raise ImpossibleCombination(
                "retriever+target takes its examples from the target's own validation set, and needs a test set too"
            )
        return self.fixed_examples(own, self.retrieval.target_examples)[: self.retrieval.target_examples]

    def _pool(self, task: Task, corpora: Sequence[Corpus]) -> Pool:
        def distinct() -> Iterator[Demonstration]:
            seen: set[int] = set()
            for each in (each for corpus in corpora for each in self.labelled(corpus)):
                if (key := hash(each.text)) not in seen:
                    seen.add(key)
                    yield each

        key = digest(type(self).__name__, self.version, self.pool_settings(), digests(corpora), corpora[0].gold)
        folder = build_once(task.model_store / key[:16], lambda own: Pool.write(own / "pool.arrow", distinct()))
        return Pool(folder / "pool.arrow")

    def _fit_retriever(self, task: Task, pool: Pool) -> None:
        documents = task.unlabelled or [
            each for corpus in task.val if corpus.lang == task.lang for each in corpus.documents
        ]
        targets = list(
            dict.fromkeys((text, document.domain) for document in documents for text in self.units(document))
        )
        if self.llm.rehearsing:
            return self._rehearse_evaluator(targets)
        folders, metrics = checkpoints(task, pool, [text for text, _ in targets], self.retrieval, self.seed)
        quality = list(map(float, range(len(folders))))
        if self.retrieval.evaluator_texts and len(folders) > 1:
            quality = predicted_quality(
                folders,
                pool,
                targets,
                lambda folder, texts, rows: replace(self._selector, fixed=[], encoders=encoders_in(folder)).choose(
                    texts, rows
                ),
                self.trial_answers,
                self.retrieval,
                self.seed,
            )
        # Of equals, the later.
        best = max(range(len(folders)), key=lambda number: (quality[number], number))
        self._selector.encoders = encoders_in(folders[best])
        self._retriever_metrics = {**metrics, "best_validation": best + 1}
        self._flaws.clear()
        return None

    def _rehearse_evaluator(self, targets: list[tuple[str, str]]) -> None:
        """Random demonstrations are as long as retrieved ones."""
        epochs, sample = self.retrieval.trainer["max_epochs"], targets[: self.retrieval.evaluator_texts]
        for trial in range(2 * epochs if epochs > 1 else 0):
            self.trial_answers(sample, replace(self._selector, seed=-1 - trial).choose([text for text, _ in sample]))

    def choose(self, texts: Sequence[str]) -> Shown:
        shown = self._selector.choose(texts)
        self._shown |= {each.text: each.phrases for own in shown for each in own}
        return shown

    def account(self) -> Account:
        own, adapts = super().account(), self.retrieval.mmd_weight or self.retrieval.orthogonality_weight
        return replace(
            own,
            metrics={**own.metrics, **self._retriever_metrics},
            used_unlabelled_text=self.demonstrations in _RETRIEVERS and bool(adapts or self.retrieval.evaluator_texts),
            # A recording was made with other demonstrations than these.
            shown=None if self.llm.provenance == "replayed" else list(self._shown.items()),
        )

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._selector.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._selector = Selector.load(folder, self.retrieval, self.seed)
