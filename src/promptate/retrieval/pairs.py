"""Training pairs for the retriever, from how alike two texts' phrases are."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from atedata.stems import stemmed
from atemodels.embedding import Embedder
from promptate.retrieval.pool import Pool
from promptate.retrieval.search import nearest
from promptate.retrieval.settings import Retrieval

_MOST_POSITIVES = 10


class Pairs(NamedTuple):
    query: int
    positives: list[int]
    negatives: list[int]


def phrase_text(phrases: Sequence[str]) -> str:
    return "; ".join(phrases)


def relevance(cosine: float, phrases: Sequence[str], others: Sequence[str], alpha: float) -> float:
    ours, theirs = set(map(stemmed, phrases)), set(map(stemmed, others))
    return alpha * cosine + (1 - alpha) * len(ours & theirs) / max(len(ours | theirs), 1)


def mine_pairs(pool: Pool, embedder: Embedder, settings: Retrieval, rng: random.Random) -> list[Pairs]:
    """Relevance is computed only between a sample of queries and their nearest neighbours."""
    labelled = np.flatnonzero(pool.has_phrases()).tolist()
    if len(labelled) < 3:
        return []
    vectors = embedder.cached((phrase_text(each.phrases) for each in pool if each.phrases), len(labelled))
    queries = sorted(rng.sample(range(len(labelled)), min(settings.queries, len(labelled))))
    mined = []
    for query, rows, cosines in zip(queries, *nearest(vectors[queries], vectors, settings.shortlist + 1), strict=True):
        phrases = pool[labelled[query]].phrases
        scored = sorted(
            (-relevance(float(cosine), phrases, pool[labelled[row]].phrases, settings.alpha), labelled[row])
            for row, cosine in zip(rows, cosines, strict=True)
            if row != query
        )
        positives = [index for score, index in scored if -score > settings.threshold]
        # The farther half of the shortlist is near enough to be hard, and far enough to be wrong.
        negatives = [index for _, index in scored[max(len(positives), len(scored) // 2) :]]
        if positives:
            negatives = negatives or [index for index in rng.sample(labelled, 3) if index != labelled[query]]
            mined.append(Pairs(labelled[query], positives[:_MOST_POSITIVES], negatives))
    return mined
