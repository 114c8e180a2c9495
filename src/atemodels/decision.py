"""Which candidates are terms: a score from the corpus's evidence and a threshold, both set on the validation domain."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from atedata.documents import Corpus
from atedata.errors import require_between, require_one_of
from atedata.keyphrases import Keyphrases
from atedata.method import Prediction
from atedata.stems import stemmed
from atemodels.evidence import Evidence, Floats
from atemodels.features import term_features
from eval.terms import best_threshold, count_terms

# With fewer right or wrong validation candidates, a regression would fit noise.
_LEAST_PER_CLASS = 200


@dataclass(frozen=True, kw_only=True)
class Decoding:
    # max: a term's highest probability anywhere. evidence: a logistic regression on what the corpus says of it.
    score: str
    # None is the best on the validation domain.
    threshold: float | None

    def __post_init__(self) -> None:
        require_one_of("method.decoding.score", self.score, ["max", "evidence"])
        if self.threshold is not None:
            require_between("method.decoding.threshold", self.threshold, 0, 1)


def _regression(features: Floats, is_term: NDArray[np.bool_]) -> tuple[list[float], float]:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(solver="newton-cholesky").fit(features, is_term)
    return regression.coef_[0].tolist(), float(regression.intercept_[0])


def _entries(evidence: Evidence, corpus: Corpus) -> tuple[dict[int, str], Collection[str]]:
    """The entry that each of the corpus's rows would make in its list, and the gold list."""
    gold, groups = corpus.annotation, {evidence.group_of(document): document for document in corpus.documents}
    rows = [(row, key, document) for group, document in groups.items() for key, row in evidence.groups[group].items()]
    if not isinstance(gold, Keyphrases):
        return {row: key for row, key, _ in rows}, gold.terms
    return (
        {row: f"{document.id}|{stemmed(key)}" for row, key, document in rows},
        {f"{document.id}|{stems}" for document in corpus.documents for stems in gold.stems(document)},
    )


@dataclass(frozen=True)
class Decision:
    """`outputs` are the network's outputs that answer for the chosen gold standard. No `weights` is `max`."""

    outputs: list[int]
    threshold: float = 0.0
    weights: list[float] = field(default_factory=list)
    bias: float = 0.0
    # Keyphrases are decided for each document, terms for the collection.
    per_document: bool = False

    def scores(self, evidence: Evidence) -> Floats:
        if not self.weights:
            return np.asarray(evidence.highest[:, self.outputs].mean(axis=1))
        logits = term_features(evidence, self.outputs) @ self.weights + self.bias
        return np.asarray(1 / (1 + np.exp(-logits)))

    def predictions(self, evidence: Evidence) -> list[Prediction]:
        return evidence.predictions(self.scores(evidence), self.threshold)

    @classmethod
    def tuned(
        cls, decoding: Decoding, outputs: list[int], evidence: Evidence, corpora: Sequence[Corpus]
    ) -> tuple["Decision", float]:
        """The decision, and its mean F1 on `corpora`."""
        is_term = np.zeros(len(evidence.frequency), dtype=bool)
        entries = [_entries(evidence, corpus) for corpus in corpora]
        for names, gold in entries:
            is_term[[row for row, name in names.items() if name in gold]] = True
        decision = cls(outputs, per_document=evidence.per_document)
        if decoding.score == "evidence" and min(is_term.sum(), (~is_term).sum()) >= _LEAST_PER_CLASS:
            weights, bias = _regression(term_features(evidence, outputs), is_term)
            decision = replace(decision, weights=weights, bias=bias)
        scores = decision.scores(evidence)
        # Where several rows are one entry, the last and highest stays.
        lists = [
            ({names[row]: float(scores[row]) for row in sorted(names, key=scores.item)}, gold)
            for names, gold in entries
        ]
        threshold = best_threshold(lists)[0] if decoding.threshold is None else decoding.threshold
        f1 = [
            count_terms((key for key, score in terms.items() if score >= threshold and score > 0), gold).f1
            for terms, gold in lists
        ]
        return replace(decision, threshold=threshold), sum(f1) / len(f1)

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Decision":
        return cls(**json.loads(path.read_text(encoding="utf-8")))
