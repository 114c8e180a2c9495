"""Which candidates are terms: a score from the corpus's evidence and a threshold, both set on the validation domain."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from atedata.documents import Corpus
from atedata.errors import require_between, require_one_of
from atedata.method import Prediction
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


@dataclass(frozen=True)
class Decision:
    """`outputs` are the network's outputs that answer for the chosen gold standard. No `weights` is `max`."""

    outputs: list[int]
    threshold: float = 0.0
    weights: list[float] = field(default_factory=list)
    bias: float = 0.0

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
        for corpus in corpora:
            rows = evidence.groups[corpus.lang, corpus.documents[0].domain]
            is_term[[row for key, row in rows.items() if key in corpus.annotation.terms]] = True
        decision = cls(outputs)
        if decoding.score == "evidence" and min(is_term.sum(), (~is_term).sum()) >= _LEAST_PER_CLASS:
            weights, bias = _regression(term_features(evidence, outputs), is_term)
            decision = cls(outputs, weights=weights, bias=bias)
        scores = decision.scores(evidence)
        lists = [(evidence.term_scores(corpus.documents[0], scores), corpus.annotation.terms) for corpus in corpora]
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
