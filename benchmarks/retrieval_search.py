"""Finding demonstrations for 2,000 queries in a pool the size of KP20k, on random vectors."""

import time

import numpy as np

from harness import Result, isolated, report
from promptate.retrieval.search import nearest

POOL, QUERIES = 530_000, 2_000


def search(size: int) -> Result:
    vectors = np.random.default_rng(0).standard_normal((POOL + QUERIES, size), dtype=np.float32)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    started = time.perf_counter()
    nearest(vectors[POOL:], vectors[:POOL], 10)
    return {"seconds": time.perf_counter() - started}


if __name__ == "__main__":
    results = {f"{size} dimensions": isolated(search, size) for size in (384, 768)}
    report("retrieval_search", f"The ten nearest of {POOL:,} for {QUERIES:,} queries, exactly", results)
