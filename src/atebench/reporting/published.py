"""Figures from the papers, shown only beside runs on the same data under the same protocol."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path


@cache
def _table() -> list[dict[str, str]]:
    with (Path(__file__).parent / "published.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def published_for(signature: str) -> Iterator[tuple[dict[str, str], dict[str, float]]]:
    """Each row, and its scores as fractions."""
    corpus, *fields = signature.split("|")
    for row in _table():
        wanted = [f"test:{row['test']}", f"gold:{row['gold']}", *filter(None, row["subset"].split("|"))]
        if (
            corpus.startswith(f"corpus:{row['corpus']}-")
            and fields[:-3] == wanted
            and fields[-2] == f"protocol:{row['protocol']}"
        ):
            yield row, {key: float(value) / 100 for key, value in (pair.split("=") for pair in row["percent"].split())}
