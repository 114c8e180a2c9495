"""Documents cut or joined into pieces that fit a model. No word is lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from atedata.documents import Document, Span, term_key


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

    def place(self, first: int, length: int) -> tuple[int, int, int, int]:
        return self.document, self.words[first][0], self.words[first + length - 1][1], length

    def span_keys(self, text: str, max_words: int) -> list[list[str]]:
        """For each word, the term keys of the spans that start there, shortest first."""
        return [
            [term_key(text[start:end]) for _, end in self.words[first : first + min(room, max_words)]]
            for first, ((start, _), room) in enumerate(zip(self.words, self.room, strict=True))
        ]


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


def _overlapping(sizes: Sequence[int], capacity: int, reach: int) -> Iterator[tuple[int, int, int, int]]:
    """(first, first owned, stop owned, stop). Around the owned words lies a margin of an eighth of the window, which
    on the right is at least the `reach` words that the last owned span needs."""
    ends, margin = [0, *accumulate(sizes)], capacity // 8
    owned = 0
    while owned < len(sizes):
        first, stop = owned, min(owned + reach, len(sizes))
        while first > 0 and ends[owned] - ends[first - 1] <= margin and ends[stop] - ends[first - 1] <= capacity:
            first -= 1
        while stop < len(sizes) and ends[stop + 1] - ends[first] <= capacity:
            stop += 1
        owned_stop = stop if stop == len(sizes) else stop - reach + 1
        while stop < len(sizes) and owned_stop > owned + 1 and ends[stop] - ends[owned_stop] < margin:
            owned_stop -= 1
        yield first, owned, owned_stop, stop
        owned = owned_stop


def make_windows(
    documents: Sequence[Document], tokenizer: Any, capacity: int, reach: int, context: int = 0, lowercase: bool = False
) -> list[Window]:
    """Split sentences of over `capacity` subwords, and join a document's sentences up to `context` subwords.

    Every span of up to `reach` words lies whole in the window that answers for its first word.
    """
    texts = [[document.words(sentence) for sentence in document.sentences] for document in documents]
    if lowercase:
        texts = [[[word.lower() for word in words] for words in text] for text in texts]
    distinct = {word for text in texts for words in text for word in words}
    pieces_of = word_pieces(tokenizer, distinct, max(2, capacity // reach))
    windows: list[Window] = []
    for index, (document, text) in enumerate(zip(documents, texts, strict=True)):
        free = 0
        for sentence, words in zip(document.sentences, text, strict=True):
            pieces = tuple(pieces_of[word] for word in words)
            for first, owned, owned_stop, stop in _overlapping([len(ids) for ids in pieces], capacity, reach):
                room = tuple(stop - word if owned <= word < owned_stop else 0 for word in range(first, stop))
                window = Window(index, sentence[first:stop], pieces[first:stop], room)
                if window.size <= free:
                    last = windows.pop()
                    window = Window(index, last.words + window.words, last.pieces + window.pieces, last.room + room)
                windows.append(window)
                free = min(context, capacity) - window.size
    return windows


def token_chunks(tokenizer: Any, text: str, capacity: int) -> list[tuple[list[int], int]]:
    """A text's tokens in even parts of at most `capacity`, each with the offset at which its text ends."""
    encoded = tokenizer(
        text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
    )
    ids, offsets = encoded["input_ids"], encoded["offset_mapping"]
    parts = max(1, -(-len(ids) // capacity))
    cuts = [len(ids) * part // parts for part in range(parts + 1)]
    return [(ids[a:b], offsets[b][0] if b < len(ids) else len(text)) for a, b in pairwise(cuts)]
