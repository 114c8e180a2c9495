import numpy as np
import pytest
from scipy import stats

from eval.analysis import family
from eval.ratios import f1_of
from eval.statistics import aligned, holm, interval, paired_p_value


def system(rng, gold, recall=0.6):
    """Counts for families of terms, which a system tends to find all or none of."""
    matches = rng.binomial(gold, rng.beta(recall, 1 - recall, len(gold)))
    return np.column_stack([matches, matches + rng.poisson(0.8, len(gold)), matches, gold])


def families(rng, count=150):
    return rng.geometric(0.3, count)


def test_the_interval_is_scipys():
    rng = np.random.default_rng(0)
    table = system(rng, families(rng))
    rows = (np.arange(len(table)),)
    theirs = stats.bootstrap(rows, lambda chosen: f1_of(table[chosen].sum(0)), method="percentile", rng=rng)
    assert interval([table]) == pytest.approx(tuple(theirs.confidence_interval), abs=0.004)


def test_the_p_value_is_scipys_exact_one():
    rng = np.random.default_rng(1)
    gold = families(rng, 11)
    both = np.concatenate([system(rng, gold, 0.8), system(rng, gold, 0.5)])

    def difference(first, second):
        return f1_of(both[first].sum(0)) - f1_of(both[second].sum(0))

    rows = np.arange(11), np.arange(11, 22)
    theirs = stats.permutation_test(rows, difference, permutation_type="samples", n_resamples=np.inf).pvalue
    assert 0.01 < theirs < 0.9
    assert paired_p_value([(both[:11], both[11:])], 100_000) == pytest.approx(theirs, abs=0.005)


def test_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(2)
    truth = f1_of(system(rng, families(rng, 500_000)).sum(0))
    bounds = [interval([system(rng, families(rng))], 400) for _ in range(400)]
    assert 0.91 < np.mean([low < truth < high for low, high in bounds]) < 0.98


def test_equal_systems_differ_5_times_in_100_by_family_but_far_more_by_term():
    def by_term(table):
        found = np.concatenate([np.arange(gold) < matches for matches, _, _, gold in table])
        return np.column_stack([found, found, found, np.ones_like(found)]).astype(int)

    rng, rejected = np.random.default_rng(3), []
    for _ in range(400):
        pair = system(rng, gold := families(rng)), system(rng, gold)
        rejected.append([paired_p_value([own], 400) < 0.05 for own in (pair, tuple(map(by_term, pair)))])
    of_families, of_terms = np.mean(rejected, axis=0)
    assert 0.02 < of_families < 0.08 < 0.15 < of_terms


def test_a_real_difference_is_found_over_folds_and_none_between_copies():
    rng = np.random.default_rng(4)
    folds = [(system(rng, gold, 0.7), system(rng, gold, 0.5)) for gold in (families(rng), families(rng))]
    assert paired_p_value(folds) < 0.001
    assert paired_p_value([(folds[0][0], folds[0][0])]) == 1


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_units_are_aligned_and_averaged_over_seeds():
    first, second = aligned([{"a": [1, 1, 1, 1]}, {"a": [0, 0, 0, 1], "b": [0, 2, 0, 0]}], [{"a": [0, 0, 0, 1]}])
    assert (first.mean(1).tolist(), second.mean(1).tolist()) == (
        [[0.5, 0.5, 0.5, 1], [0, 1, 0, 0]],
        [[0, 0, 0, 1], [0, 0, 0, 0]],
    )
    assert family("left ventricular mass") == family("ventricles") != family("mass")
