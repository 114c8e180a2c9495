"""Finding known phrases in text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from atedata.documents import Document, Span, term_key
from atedata.tags import WordRange

_PIECE = re.compile(r"[\w\u0300-\u036f]+|\S")
_ONE_STYLE = str.maketrans("’‘´`“”„‐‑−–", "''''\"\"\"----")


class TermMatcher:
    """Finds term keys, nested ones too, where they begin and end with a word of the sentence."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = set(terms)
        self._prefixes = {term[:length] for term in self._terms for length in range(1, len(term) + 1)}

    def find(self, text: str, words: Sequence[Span]) -> Iterator[tuple[str, WordRange]]:
        for first, (start, _) in enumerate(words):
            for last in range(first, len(words)):
                key = term_key(text[start : words[last][1]])
                if key not in self._prefixes:
                    break
                if key in self._terms:
                    yield key, (first, last + 1)

    def count(self, documents: Iterable[Document]) -> Counter[str]:
        return Counter(
            key
            for document in documents
            for sentence in document.sentences
            for key, _ in self.find(document.text, sentence)
        )


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().translate(_ONE_STYLE)


class LooseText:
    """Finds a phrase as whole words, ignoring case, spacing around punctuation, and the style of quotes and dashes."""

    def __init__(self, text: str, within: Span | None = None) -> None:
        matches = list(_PIECE.finditer(text, *(within or (0, len(text)))))
        self._spans = [match.span() for match in matches]
        self._pieces = [_fold(match.group()) for match in matches]
        self._places: dict[str, list[int]] = {}
        for index, piece in enumerate(self._pieces):
            self._places.setdefault(piece, []).append(index)

    def find(self, phrase: str) -> list[Span]:
        pieces = _PIECE.findall(_fold(phrase))
        return [
            (self._spans[first][0], self._spans[first + len(pieces) - 1][1])
            for first in (self._places.get(pieces[0], []) if pieces else [])
            if self._pieces[first : first + len(pieces)] == pieces
        ]


def is_wordlike(phrase: str) -> bool:
    return any(character.isalnum() for character in phrase)
