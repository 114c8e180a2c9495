"""Methods that need no labels: choose candidates, weigh them, and accept the top of the list."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from atedata.documents import Document
from atedata.errors import require_between
from atedata.method import Account, Method, Phrase, Prediction
from atemodels.candidates import Candidate, find_candidates

# Near misses are kept down to this many times the accepted list.
NEAR_MISSES = 3


@dataclass(kw_only=True)
class Ranker(Method):
    """Weights of different methods and documents cannot be compared, so a phrase's score is its place: 1 down to 0."""

    # How many keyphrases are accepted, and which share of the candidates as terms.
    top: int
    term_share: float

    def __post_init__(self) -> None:
        require_between("method.top", self.top, 1, whole=True)
        require_between("method.term_share", self.term_share, 0, 1)

    @abstractmethod
    def weigh(self, document: Document) -> list[Phrase]:
        """Higher is better. Each document is read alone, so no result depends on the others."""

    def account(self) -> Account:
        return Account("none")

    def shortlist(self, weighed: Sequence[Phrase]) -> list[Phrase]:
        length = self.top if self.for_keyphrases else max(round(self.term_share * len(weighed)), 1)
        ranked = sorted(weighed, key=lambda phrase: -phrase.score)[: NEAR_MISSES * length]
        return [
            replace(each, score=1 - rank / len(weighed), accepted=rank < length) for rank, each in enumerate(ranked)
        ]

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        progress = tqdm(documents, desc=self.name, unit="document", leave=False, delay=1)
        return [Prediction(document.id, tuple(self.shortlist(self.weigh(document)))) for document in progress]


@dataclass(kw_only=True)
class CandidateRanker(Ranker):
    # A spaCy model for English. With None, and in other languages, candidates are runs of content words.
    tagger: str | None

    @abstractmethod
    def weights(self, document: Document, candidates: list[Candidate]) -> Sequence[float]:
        """Called with at least one candidate."""

    def weigh(self, document: Document) -> list[Phrase]:
        candidates = find_candidates(document, self.tagger)
        weights = self.weights(document, candidates) if candidates else []
        return [
            Phrase(own.text, float(weight), tuple(own.spans)) for own, weight in zip(candidates, weights, strict=True)
        ]
