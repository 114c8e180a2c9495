"""What a corpus says about each candidate term, as numbers for a regression."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from atemodels.evidence import FLOOR, Evidence, Floats

_WORD = re.compile(r"\w+")
# Leading letters stand in for a stem in any language.
_STEM, _ROOT = 5, 4


def _logit(probabilities: Floats) -> Floats:
    clipped = np.clip(probabilities, FLOOR / 10, 1 - FLOOR / 10)
    return np.asarray(np.log(clipped / (1 - clipped)))


def term_features(evidence: Evidence, outputs: list[int]) -> Floats:
    is_single, probability = evidence.words == 1, evidence.highest[:, outputs].mean(axis=1)
    relatives = _relatives(evidence, probability)
    counted = np.column_stack(
        [
            np.log(evidence.frequency),
            evidence.frequency == 1,
            # Single words and longer phrases get weights of their own.
            relatives * is_single[:, None],
            relatives * ~is_single[:, None],
        ]
    )
    # Counts grow with the collection. Measured from its typical term, they reorder the list without lengthening it.
    for terms in evidence.groups.values():
        rows = np.array(list(terms.values()), dtype=np.int64)
        for kind in (rows[is_single[rows]], rows[~is_single[rows]]):
            if probability[kind].any():
                counted[kind] -= np.average(counted[kind], axis=0, weights=probability[kind])
    sureness = [_logit(evidence.highest[:, outputs]), _logit(evidence.mean[:, outputs])]
    earliness = [np.log(evidence.first_offset + 20)] if evidence.per_document else []
    return np.column_stack([*sureness, is_single, np.log(evidence.words), counted, *earliness])


def _relatives(evidence: Evidence, probability: Floats) -> Floats:
    """How term-like the other candidates are that share the phrase's stems, or the start of its first word."""
    by_row = sorted((row, group, key) for group, terms in evidence.groups.items() for key, row in terms.items())
    candidates = [((group, evidence.words[row] == 1), _WORD.findall(key)) for row, group, key in by_row]
    inflections = [(kind, *(word[:_STEM] for word in words)) for kind, words in candidates]
    derivations = [(kind, words[0][:_ROOT]) for kind, words in candidates]
    return np.column_stack(
        [_of_the_others(each, probability, evidence.frequency) for each in (inflections, derivations)]
    )


def _of_the_others(families: Sequence[Hashable], probability: Floats, frequency: Floats) -> Floats:
    numbers: dict[Hashable, int] = {}
    family = np.array([numbers.setdefault(name, len(numbers)) for name in families], dtype=np.int64)

    def total(values: Floats) -> Floats:
        return np.asarray(np.bincount(family, values)[family] - values)

    # A phrase without relatives gets the probability of a typical candidate.
    mean = (total(probability) + 0.1) / (total(np.ones(len(family))) + 1)
    return np.column_stack([mean, np.log1p(total(probability * frequency))])
