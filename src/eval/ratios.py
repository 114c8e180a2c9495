"""Every F1 here is made of four sums over units, so one statistic serves terms and keyphrases, micro and macro."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# In the last axis: precision's numerator and denominator, then recall's.
Ratios = NDArray[Any]


def _divide(above: Ratios, below: Ratios) -> Ratios:
    return np.asarray(above / np.where(below > 0, below, 1))


def precision_recall_f1(sums: Ratios) -> dict[str, Ratios]:
    precision, recall = _divide(sums[..., 0], sums[..., 1]), _divide(sums[..., 2], sums[..., 3])
    return {"precision": precision, "recall": recall, "f1": _divide(2 * precision * recall, precision + recall)}


def f1_of(sums: Ratios) -> Ratios:
    return precision_recall_f1(sums)["f1"]
