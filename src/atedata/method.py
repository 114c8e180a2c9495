"""What every extraction method takes and returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from atedata.documents import Corpus, Document, Span, term_key


@dataclass(frozen=True)
class Phrase:
    """Spelled as in the text. A phrase that is not `accepted` is a near miss, kept for ensembles and reports."""

    text: str
    score: float
    spans: tuple[Span, ...] = ()
    accepted: bool = True
    # Which step of a method proposed it; the evaluator scores each source apart.
    source: str | None = None


@dataclass(frozen=True)
class Prediction:
    """One document's phrases, best first. `failures` say why parts of it got no answer."""

    id: str
    phrases: tuple[Phrase, ...]
    failures: tuple[str, ...] = ()

    @classmethod
    def ranked(cls, id: str, phrases: Iterable[Phrase], failures: Iterable[str] = ()) -> "Prediction":
        return cls(id, tuple(sorted(phrases, key=lambda phrase: -phrase.score)), tuple(failures))

    @property
    def accepted(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.accepted]


def best_phrases(predictions: Iterable[Prediction]) -> dict[str, Phrase]:
    """Each term's highest-scoring phrase over all documents."""
    best: dict[str, Phrase] = {}
    for prediction in predictions:
        for phrase in prediction.phrases:
            key = term_key(phrase.text)
            if key not in best or (phrase.accepted, phrase.score) > (best[key].accepted, best[key].score):
                best[key] = phrase
    return best


def accepted_terms(predictions: Iterable[Prediction]) -> set[str]:
    return {key for key, phrase in best_phrases(predictions).items() if phrase.accepted}


@dataclass(frozen=True)
class Task:
    """All that a method may learn from. `unlabelled` is the test text, and empty when there is no test set."""

    train: Sequence[Corpus]
    val: Sequence[Corpus]
    unlabelled: Sequence[Document]
    lang: str
    gold: str
    # Where trained models are kept for other runs that need the same one.
    model_store: Path
    wandb_run: Any = None
    # Whether the validation set is of the test set's own domain.
    val_is_target: bool = False


@dataclass(frozen=True)
class Account:
    """What a method says about its own run."""

    model: str
    metrics: Mapping[str, float] = field(default_factory=dict)
    provenance: str = "measured"
    notes: tuple[str, ...] = ()
    used_unlabelled_text: bool = False
    # Whether weights were learned from the training labels.
    supervised: bool = False
    # The CORPUS/DOMAIN pairs on whose scores the method's settings were chosen.
    tuned_on: tuple[str, ...] = ()
    # The text and the answers of every demonstration that a prompt showed; None where that is unknown.
    shown: Sequence[tuple[str, Sequence[str]]] | None = ()


@dataclass(kw_only=True)
class Method(ABC):
    """A method's dataclass fields are its settings, and name its run folder."""

    # Raised whenever the same settings start to give other results.
    version: ClassVar[int]

    name: str = field(compare=False)
    # Not settings: whoever runs the method says what is wanted of it, and whose text it reads.
    for_keyphrases: bool = field(default=False, init=False, compare=False)
    private: bool = field(default=True, init=False, compare=False)

    @property
    def wants_in_domain_examples(self) -> bool:
        """Whether to train on three test sentences, which then leave the scoring, in place of the training domains."""
        return False

    def inputs(self) -> dict[str, str]:
        """Revisions or digests of the models and files that the settings point to."""
        return {}

    def fit(self, task: Task) -> list[Prediction] | None:
        """Learn from `task`. Return the predictions for the validation documents, if they were used."""
        return None

    @abstractmethod
    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        """One prediction per document, in order."""

    @abstractmethod
    def account(self) -> Account: ...

    def parts(self) -> Sequence["Method"]:
        """The methods that a loaded one consists of."""
        return ()

    def rehearse(self, task: Task, documents: Sequence[Document]) -> dict[str, float]:
        """The requests, tokens and cost that `fit` and `extract` would pay for, with nothing sent or trained."""
        return {}

    def save(self, folder: Path) -> None:
        """Create `folder` with what `load` needs. Methods that learn nothing create nothing."""
        return

    def load(self, folder: Path) -> None:
        """Take the place of `fit`."""
        return
