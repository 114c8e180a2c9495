"""Batches of similar length, so that little is spent on padding."""

import random
from collections.abc import Sequence

import numpy as np
import torch


def batches_by_length(
    lengths: Sequence[int], max_tokens: int | None, max_rows: int | None = None, rng: random.Random | None = None
) -> list[list[int]]:
    """Indices into `lengths`. Padding counts towards `max_tokens`. With `rng`, ties and batches are shuffled."""
    order = list(range(len(lengths)))
    if rng:
        rng.shuffle(order)
    batches: list[list[int]] = []
    room = 0
    # Longest first: memory peaks at once, and a batch's first row sets its width.
    for index in sorted(order, key=lambda index: -lengths[index]):
        if room <= 0:
            batches.append([])
            room = min(max_tokens // lengths[index] if max_tokens else len(order), max_rows or len(order))
        batches[-1].append(index)
        room -= 1
    if rng:
        rng.shuffle(batches)
    return batches


def padded(rows: Sequence[Sequence[int]], fill: int) -> torch.Tensor:
    table = np.full((len(rows), max(map(len, rows))), fill, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table)


def padding_mask(rows: Sequence[Sequence[int]]) -> torch.Tensor:
    lengths = torch.tensor([len(row) for row in rows])
    return torch.arange(int(lengths.max())) < lengths[:, None]
