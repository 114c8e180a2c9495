"""Between IOB tags, word ranges and character spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from atedata.documents import Span

# Indices of a first word and of the word after the last.
WordRange = tuple[int, int]


def ranges_from_tags(tags: Iterable[str]) -> list[WordRange]:
    """An `I` after an `O` opens a term, as in seqeval's default mode."""
    ranges: list[WordRange] = []
    for index, tag in enumerate(tags):
        if tag == "I" and ranges and ranges[-1][1] == index:
            ranges[-1] = (ranges[-1][0], index + 1)
        elif tag != "O":
            ranges.append((index, index + 1))
    return ranges


def outermost(ranges: Iterable[WordRange]) -> list[WordRange]:
    """Ranges that do not overlap, in text order. Of two that do, the longer wins, then the earlier."""
    taken: set[int] = set()
    kept = []
    for first, stop in sorted(ranges, key=lambda words: (words[0] - words[1], words[0])):
        if taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            kept.append((first, stop))
    return sorted(kept)


def tags_from_ranges(ranges: Iterable[WordRange], length: int) -> list[str]:
    tags = ["O"] * length
    for first, stop in outermost(ranges):
        tags[first:stop] = ["B"] + ["I"] * (stop - first - 1)
    return tags


def span_of(words: Sequence[Span], word_range: WordRange) -> Span:
    return words[word_range[0]][0], words[word_range[1] - 1][1]


def ranges_of(words: Sequence[Span], spans: Iterable[Span]) -> list[WordRange]:
    """The words that each span touches. Spans that touch none are left out."""
    starts, ends = [start for start, _ in words], [end for _, end in words]
    touched = ((bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans)
    return [(first, stop) for first, stop in touched if first < stop]
