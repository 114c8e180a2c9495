"""Which demonstrations a text is shown with."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import exp
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from atedata.shingles import is_copy
from atedata.storage import link_tree
from atemodels.embedding import Embedder, Vectors
from promptate.retrieval.pool import Demonstration, Pool
from promptate.retrieval.search import nearest
from promptate.retrieval.settings import Retrieval

# Further choices, in case the first are copies of the text.
_SPARE = 8


@dataclass
class Selector:
    """Every text gets the `fixed` demonstrations, after any from the pool. Those are random without `encoders`."""

    settings: Retrieval
    seed: int
    fixed: list[Demonstration] = field(default_factory=list)
    pool: Pool | None = None
    # How many with phrases and how many without.
    counts: tuple[int, int] = (0, 0)
    # For queries and for the pool.
    encoders: tuple[str | Path, str | Path] | None = None

    def choose(self, texts: Sequence[str], allowed: NDArray[np.bool_] | None = None) -> list[list[Demonstration]]:
        """A copy of the text is never shown with it, since that would give the answer away."""
        chosen: list[list[Demonstration]] = [[] for _ in texts]
        if self.pool and texts:
            vectors = self._vectors(self.pool, texts)
            has_phrases = self.pool.has_phrases()
            for kind, count in zip((has_phrases, ~has_phrases), self.counts, strict=True):
                rows = np.flatnonzero(kind if allowed is None else kind & allowed)
                ranked = self._ranked(texts, vectors, rows, count + _SPARE) if count and len(rows) else []
                for text, own, found in zip(texts, chosen, ranked, strict=False):
                    candidates = (self.pool[row]._replace(distance=distance) for row, distance in found)
                    own += islice((each for each in candidates if not is_copy(each.text, text)), count)
        return [
            own + [each for each in self.fixed if not is_copy(each.text, text)]
            for text, own in zip(texts, chosen, strict=True)
        ]

    def _vectors(self, pool: Pool, texts: Sequence[str]) -> tuple[Vectors, Vectors] | None:
        if self.encoders is None:
            return None
        for_queries, for_pool = (Embedder(model, self.settings.tokens) for model in self.encoders)
        return for_queries(texts), for_pool.cached((row.text for row in pool), len(pool))

    def _ranked(
        self, texts: Sequence[str], vectors: tuple[Vectors, Vectors] | None, rows: NDArray[np.int64], count: int
    ) -> Sequence[Sequence[tuple[int, float | None]]]:
        if vectors is None:
            # Seeded by the text, so that it does not matter which other texts are asked about.
            draws = (
                random.Random(f"{self.seed} {text}").sample(range(len(rows)), min(count, len(rows))) for text in texts
            )
            return [[(rows[place], None) for place in draw] for draw in draws]
        queries, pool = vectors
        places, cosines = nearest(queries, pool if len(rows) == len(pool) else pool[rows], count)
        gamma = self.settings.gamma
        return [
            [(rows[place], 2 - 2 * exp(-gamma * max(2 - 2 * cosine, 0))) for place, cosine in zip(*own, strict=True)]
            for own in zip(places, cosines, strict=True)
        ]

    def save(self, folder: Path) -> None:
        is_trained = self.encoders is not None and isinstance(self.encoders[0], Path)
        if self.pool is not None:
            link_tree(self.pool.path.parent, folder / "pool")
        if self.encoders and is_trained:
            link_tree(Path(self.encoders[0]).parent, folder / "retriever")
        state = {"fixed": self.fixed, "counts": self.counts, "embeds": self.encoders is not None}
        (folder / "demonstrations.json").write_text(json.dumps(state, indent=2), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, settings: Retrieval, seed: int) -> "Selector":
        state = json.loads((folder / "demonstrations.json").read_text(encoding="utf-8"))
        pool = Pool(folder / "pool" / "pool.arrow") if (folder / "pool").exists() else None
        selector = cls(settings, seed, [Demonstration(*each) for each in state["fixed"]], pool, tuple(state["counts"]))
        if state["embeds"]:
            selector.encoders = (
                encoders_in(folder / "retriever") if (folder / "retriever").exists() else (settings.embedder,) * 2
            )
        return selector


def encoders_in(checkpoint: Path) -> tuple[Path, Path]:
    return checkpoint / "query", checkpoint / "passage"
