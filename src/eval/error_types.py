"""How a wrong phrase relates to the gold phrases, in the five types of Kang and Shin (2025)."""

from collections import Counter
from collections.abc import Iterable, Iterator

Words = tuple[str, ...]
ERROR_TYPES = ("over", "partial", "misordered", "intersection", "unrecognized")
# Longer than any gold phrase; it bounds the runs of a stray sentence.
_LONGEST = 20


def _runs(words: Words) -> Iterator[Words]:
    for first in range(len(words)):
        yield from (words[first:stop] for stop in range(first + 1, min(first + _LONGEST, len(words)) + 1))


class GoldPhrases:
    def __init__(self, phrases: Iterable[Words]) -> None:
        self._whole = set(phrases)
        self._parts = {run for words in self._whole for run in _runs(words) if run != words}
        self._orders = {tuple(sorted(words)) for words in self._whole}

    def is_nested(self, words: Words) -> bool:
        return words in self._parts

    def error_type(self, words: Words) -> str:
        if words not in self._whole and tuple(sorted(words)) in self._orders:
            return "misordered"
        if any(run in self._whole for run in _runs(words) if run != words):
            return "over"
        if words in self._parts:
            return "partial"
        shares = any((word,) in self._parts or (word,) in self._whole for word in words)
        return "intersection" if shares else "unrecognized"


def shares_of(types: Iterable[str]) -> dict[str, float]:
    counts = Counter(types)
    return {name: counts[name] / max(counts.total(), 1) for name in ERROR_TYPES}
