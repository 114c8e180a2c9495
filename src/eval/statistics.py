"""Intervals and paired tests for F1, by resampling units: families of terms, or documents for keyphrases."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from eval.ratios import Ratios, f1_of

RESAMPLES = 2_000
# More, so that a p-value can still be small after it is adjusted for a long table.
PERMUTATIONS = 10_000
# Each unit's four sums, by its name.
Units = Mapping[str, Sequence[float]]
_CELLS = 4_000_000


def aligned(*systems: Sequence[Units]) -> list[Ratios]:
    """A table [units, runs, 4] for each system. A unit that a run lacks counts as zeros."""
    names = {name: None for runs in systems for units in runs for name in units}
    return [
        np.array([[units.get(name, (0,) * 4) for units in runs] for name in names], dtype=float) for runs in systems
    ]


def _blocks(resamples: int, width: int) -> Iterator[int]:
    step = max(1, _CELLS // max(width, 1))
    return (min(step, resamples - start) for start in range(0, resamples, step))


def _resampled_f1(table: Ratios, resamples: int, rng: np.random.Generator) -> Ratios:
    # Most units are alike, so drawing how often each kind occurs is the same bootstrap, many times faster.
    kinds, counts = np.unique(table.reshape(len(table), -1), axis=0, return_counts=True)
    draws = (rng.multinomial(len(table), counts / len(table), size) for size in _blocks(resamples, len(kinds)))
    return np.concatenate([f1_of((draw @ kinds).reshape(len(draw), -1, 4)).mean(1) for draw in draws])


def interval(folds: Sequence[Ratios], resamples: int = RESAMPLES, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean F1 over runs and folds. A fold's runs share each resample."""
    rng = np.random.default_rng(seed)
    draws = [_resampled_f1(table, resamples, rng) for table in folds]
    low, high = np.quantile(np.mean(draws, axis=0), [0.025, 0.975])
    return float(low), float(high)


def paired_p_value(folds: Sequence[tuple[Ratios, Ratios]], resamples: int = PERMUTATIONS, seed: int = 0) -> float:
    """Two-sided permutation test of the difference in mean F1: each unit's results are swapped between the systems."""
    rng, observed, permuted = np.random.default_rng(seed), 0.0, np.zeros(resamples)
    for first, second in folds:
        kinds, counts = np.unique(second - first, axis=0, return_counts=True)
        moved = np.concatenate(
            [rng.binomial(counts, 0.5, (size, len(counts))) @ kinds for size in _blocks(resamples, len(kinds))]
        )
        observed += float(f1_of(first.sum(0)) - f1_of(second.sum(0)))
        permuted += f1_of(first.sum(0) + moved) - f1_of(second.sum(0) - moved)
    return (1 + int((abs(permuted) >= abs(observed) - 1e-12).sum())) / (1 + resamples)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them stays under the level."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return adjusted
