"""Choosing the retriever's checkpoint without a target label.

K-means divides the source in two. Texts of one half are answered with demonstrations from the other, and a regression
learns the quality of those answers. It then judges each checkpoint's answers on the real target.
"""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from atedata.stems import StemmedText, stemmed
from atemodels.embedding import Embedder
from promptate.retrieval.pairs import phrase_text, relevance
from promptate.retrieval.pool import Demonstration, Pool
from promptate.retrieval.settings import Retrieval

Shown = list[list[Demonstration]]
# The method's phrases for (text, domain) pairs, given each one's demonstrations.
Answer = Callable[[Sequence[tuple[str, str]], Shown], list[list[str]]]
# A checkpoint's demonstrations for texts, from the rows of the pool that are allowed.
Retrieve = Callable[[Path, Sequence[str], NDArray[np.bool_] | None], Shown]


def pseudo_target(pool: Pool, embedder: Embedder, seed: int) -> NDArray[np.bool_]:
    """Which rows are in the smaller of two clusters."""
    from sklearn.cluster import KMeans

    clusters = KMeans(2, n_init=3, random_state=seed).fit_predict(
        embedder.cached((row.text for row in pool), len(pool))
    )
    return np.asarray(clusters == np.bincount(clusters, minlength=2).argmin())


def _features(embedder: Embedder, texts: Sequence[str], shown: Shown, answers: list[list[str]]) -> NDArray[np.floating]:
    """How near the text, its demonstrations, their phrases and the answer are to each other, and the answer's form."""
    examples = [" ".join(each.text for each in own[:1]) for own in shown]
    labels = [phrase_text([phrase for each in own for phrase in each.phrases]) for own in shown]
    text, example, label, answer = map(embedder, (texts, examples, labels, list(map(phrase_text, answers))))
    cosines = [(a * b).sum(1) for a, b in ((text, answer), (text, example), (text, label), (label, answer))]
    present = [
        sum(bool(source.find(stemmed(phrase))) for phrase in own) / max(len(own), 1)
        for source, own in zip(map(StemmedText, texts), answers, strict=True)
    ]
    return np.column_stack([*cosines, present, np.log1p([len(own) for own in answers])])


def predicted_quality(
    checkpoints: Sequence[Path],
    pool: Pool,
    targets: Sequence[tuple[str, str]],
    retrieve: Retrieve,
    answer: Answer,
    settings: Retrieval,
    seed: int,
) -> list[float]:
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rng, embedder = random.Random(seed), Embedder(settings.embedder, settings.tokens)
    is_target = pseudo_target(pool, embedder, seed)
    labelled = np.flatnonzero(is_target & pool.has_phrases()).tolist()
    practice = [pool[index] for index in rng.sample(labelled, min(settings.evaluator_texts, len(labelled)))]
    if len(practice) < 2:
        return list(map(float, range(len(checkpoints))))

    def tried(
        checkpoint: Path, asked: Sequence[tuple[str, str]], allowed: NDArray[np.bool_] | None
    ) -> tuple[NDArray[np.floating], list[list[str]]]:
        texts = [text for text, _ in asked]
        shown = retrieve(checkpoint, texts, allowed)
        answers = answer(asked, shown)
        return _features(embedder, texts, shown, answers), answers

    features, quality = [], []
    gold = embedder([phrase_text(each.phrases) for each in practice])
    for checkpoint in checkpoints:
        own, answers = tried(checkpoint, [(each.text, each.domain) for each in practice], ~is_target)
        cosines = (embedder(list(map(phrase_text, answers))) * gold).sum(1)
        features.append(own)
        quality += [
            relevance(cosine, phrases, each.phrases, settings.alpha) if phrases else 0.0
            for cosine, phrases, each in zip(cosines, answers, practice, strict=True)
        ]
    regression = make_pipeline(StandardScaler(), RidgeCV(alphas=[1, 10, 100])).fit(np.concatenate(features), quality)
    sample = rng.sample(list(targets), min(settings.evaluator_texts, len(targets)))
    return [float(regression.predict(tried(checkpoint, sample, None)[0]).mean()) for checkpoint in checkpoints]
