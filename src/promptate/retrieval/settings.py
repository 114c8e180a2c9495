"""How demonstrations are retrieved."""

from dataclasses import dataclass
from typing import Any

from atedata.errors import require_between
from atemodels.recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class Retrieval:
    # Gives the vectors of `embedding` and of the relevance score.
    embedder: str
    # Both of the retriever's encoders start from it.
    encoder: str
    # A text is matched by its first tokens; the prompt still has all of it.
    tokens: int
    # Relevance is alpha * cosine + (1 - alpha) * Jaccard of two texts' phrases, and a positive is above `threshold`.
    alpha: float
    threshold: float
    # How many source texts are tried as queries, and how many neighbours of each are scored.
    queries: int
    shortlist: int
    temperature: float
    mmd_weight: float
    orthogonality_weight: float
    # Of the MMD's kernel, exp(-gamma * squared distance).
    gamma: float
    # Each checkpoint is tried on this many pseudo-target and this many target texts. With 0 the last is kept.
    evaluator_texts: int
    # How many labelled target examples `retriever+target` adds.
    target_examples: int
    recipe: Recipe
    trainer: dict[str, Any]

    def __post_init__(self) -> None:
        for name in ("alpha", "threshold"):
            require_between(f"method.retrieval.{name}", getattr(self, name), 0, 1)
        for name in ("mmd_weight", "orthogonality_weight", "gamma"):
            require_between(f"method.retrieval.{name}", getattr(self, name), 0)
        require_between("method.retrieval.temperature", self.temperature, 0.001)
        require_between("method.retrieval.tokens", self.tokens, 8, 510, whole=True)
        for name, least in {"queries": 2, "shortlist": 2, "evaluator_texts": 0, "target_examples": 1}.items():
            require_between(f"method.retrieval.{name}", getattr(self, name), least, whole=True)
