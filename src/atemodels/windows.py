"""Documents cut or joined into pieces that fit a model. No word is lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from atedata.documents import Document, Span


@dataclass(frozen=True)
class Window:
    """`room[i]` is how many words a term that starts at word i may have: 0 where another window answers for it."""

    document: int
    words: tuple[Span, ...]
    pieces: tuple[list[int], ...]
    room: tuple[int, ...]

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces))


def word_pieces(tokenizer: Any, words: set[str], max_pieces: int) -> dict[str, list[int]]:
    """Each distinct word is tokenised once. One of over `max_pieces` subwords is represented by its two ends."""
    distinct = list(words)
    if not distinct:
        return {}
    encoded = tokenizer([" " + word for word in distinct], add_special_tokens=False, split_special_tokens=True)
    half = max_pieces // 2
    return {
        word: (ids if len(ids) <= max_pieces else ids[:half] + ids[-half:]) or [tokenizer.unk_token_id]
        for word, ids in zip(distinct, encoded["input_ids"], strict=True)
    }


def _overlapping(sizes: Sequence[int], capacity: int) -> Iterator[tuple[int, int, int, int]]:
    """(first, first owned, stop owned, stop): owned words have up to a quarter of the window as context on each side."""
    ends = [0, *accumulate(sizes)]
    owned = 0
    while owned < len(sizes):
        first = owned
        while first > 0 and ends[owned] - ends[first - 1] <= capacity // 4:
            first -= 1
        stop = owned + 1
        while stop < len(sizes) and ends[stop + 1] - ends[first] <= capacity:
            stop += 1
        owned_stop = stop
        while stop < len(sizes) and owned_stop > owned + 1 and ends[stop] - ends[owned_stop - 1] <= capacity // 4:
            owned_stop -= 1
        yield first, owned, owned_stop, stop
        owned = owned_stop


def make_windows(
    documents: Sequence[Document], tokenizer: Any, capacity: int, context: int = 0, lowercase: bool = False
) -> list[Window]:
    """Split sentences of over `capacity` subwords, and join a document's sentences up to `context` subwords."""
    texts = [[document.words(sentence) for sentence in document.sentences] for document in documents]
    if lowercase:
        texts = [[[word.lower() for word in words] for words in text] for text in texts]
    pieces_of = word_pieces(tokenizer, {word for text in texts for words in text for word in words}, capacity // 4)
    windows: list[Window] = []
    for index, (document, text) in enumerate(zip(documents, texts, strict=True)):
        free = 0
        for sentence, words in zip(document.sentences, text, strict=True):
            pieces = tuple(pieces_of[word] for word in words)
            for first, owned, owned_stop, stop in _overlapping([len(ids) for ids in pieces], capacity):
                room = tuple(stop - word if owned <= word < owned_stop else 0 for word in range(first, stop))
                window = Window(index, sentence[first:stop], pieces[first:stop], room)
                if window.size <= free:
                    last = windows.pop()
                    window = Window(index, last.words + window.words, last.pieces + window.pieces, last.room + room)
                windows.append(window)
                free = min(context, capacity) - window.size
    return windows
