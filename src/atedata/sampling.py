"""Thinning training text that teaches nothing new."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from atedata.documents import Corpus, Sentence
from atedata.matching import TermMatcher

# The least chance of any sentence, so that text without terms is still seen.
_BASE_CHANCE = 0.1


def _keeping(corpus: Corpus, sentences: Sequence[Sequence[Sentence]]) -> Corpus:
    pairs = zip(corpus.documents, sentences, strict=True)
    return replace(corpus, documents=tuple(replace(document, sentences=tuple(kept)) for document, kept in pairs))


def distinct_sentences(corpus: Corpus) -> Corpus:
    seen: set[tuple[str, ...]] = set()
    kept: list[list[Sentence]] = []
    for document in corpus.documents:
        kept.append([])
        for sentence in document.sentences:
            if (words := tuple(document.words(sentence))) not in seen:
                seen.add(words)
                kept[-1].append(sentence)
    return _keeping(corpus, kept)


def favour_rare_terms(corpus: Corpus, repeats: int, terms: set[str], rng: random.Random) -> Corpus:
    """A random choice of sentences in which every term occurs `repeats` times, or as often as it can."""
    matcher = TermMatcher(terms)
    places = [(index, sentence) for index, document in enumerate(corpus.documents) for sentence in document.sentences]
    rng.shuffle(places)
    seen: Counter[str] = Counter()
    kept: list[list[Sentence]] = [[] for _ in corpus.documents]
    for index, sentence in places:
        found = [key for key, _ in matcher.find(corpus.documents[index].text, sentence)]
        if any(seen[key] < repeats for key in found) or rng.random() < _BASE_CHANCE:
            seen.update(found)
            kept[index].append(sentence)
    return _keeping(corpus, [sorted(sentences) for sentences in kept])
