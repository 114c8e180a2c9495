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


def own_features(evidence: Evidence, outputs: list[int]) -> Floats:
    """How sure and how consistent the network is, and how frequent and long the phrase."""
    return np.column_stack(
        [
            _logit(evidence.highest[:, outputs]),
            _logit(evidence.mean[:, outputs]),
            np.log(evidence.frequency),
            evidence.frequency == 1,
            evidence.words == 1,
            np.log(evidence.words),
        ]
    )


def relatives_features(evidence: Evidence, outputs: list[int]) -> Floats:
    """How term-like the other candidates are that share the phrase's stems, or the start of its first word."""
    is_single, probability = evidence.words == 1, evidence.highest[:, outputs].mean(axis=1)
    keys = [(group, _WORD.findall(key), row) for group, rows in evidence.groups.items() for key, row in rows.items()]
    keys.sort(key=lambda entry: entry[2])
    inflections = [(group, is_single[row], *(word[:_STEM] for word in words)) for group, words, row in keys]
    derivations = [(group, is_single[row], words[0][:_ROOT]) for group, words, row in keys]
    columns = np.column_stack(
        [_of_the_others(families, probability, evidence.frequency) for families in (inflections, derivations)]
    )
    # Single words and longer phrases get weights of their own.
    return np.column_stack([columns * is_single[:, None], columns * ~is_single[:, None]])


def _of_the_others(families: Sequence[Hashable], probability: Floats, frequency: Floats) -> Floats:
    numbers: dict[Hashable, int] = {}
    family = np.array([numbers.setdefault(name, len(numbers)) for name in families], dtype=np.int64)

    def total(values: Floats) -> Floats:
        return np.asarray(np.bincount(family, values)[family] - values)

    # A phrase without relatives gets the probability of a typical candidate.
    mean = (total(probability) + 0.1) / (total(np.ones(len(family))) + 1)
    return np.column_stack([mean, np.log1p(total(probability * frequency))])
