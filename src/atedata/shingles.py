"""Overlap between texts, by runs of words that chance would not repeat."""

from atedata.stems import plain_words

SHINGLE_WORDS = 8


def shingles(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[offset:] for offset in range(SHINGLE_WORDS)), strict=False))


def is_copy(text: str, other: str) -> bool:
    """Whether half of the shorter text is in the longer, whatever its case and punctuation."""
    shorter, longer = sorted((plain_words(text), plain_words(other)), key=len)
    own = set(shingles(shorter))
    return 2 * len(own.intersection(shingles(longer))) >= len(own) if own else shorter == longer
