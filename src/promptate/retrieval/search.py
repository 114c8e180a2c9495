"""Nearest neighbours among unit vectors."""

import numpy as np
from numpy.typing import NDArray

from atemodels.embedding import Vectors


def nearest(queries: Vectors, pool: Vectors, count: int) -> tuple[NDArray[np.int64], NDArray[np.floating]]:
    """Indices and cosines, best first. Exact, and in blocks, so that no table of all pairs is ever made."""
    from sklearn.neighbors import NearestNeighbors

    index = NearestNeighbors(n_neighbors=min(count, len(pool)), algorithm="brute", metric="sqeuclidean").fit(pool)
    squared, indices = index.kneighbors(queries)
    return indices, 1 - squared / 2
