"""Stems as published keyphrase scores have them: NLTK's Porter stemmer in its default mode, word by word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from atedata.documents import Span

# C, C++ and C# are three keyphrases.
WORD = re.compile(r"\w[\w\u0300-\u036f\u0900-\u0963]*[+#]*(?!\w)|\w+")


class _Stems(dict[str, str]):
    """Each distinct word is stemmed once."""

    @cached_property
    def _stemmer(self) -> Any:
        from nltk.stem.porter import PorterStemmer

        return PorterStemmer()

    def __missing__(self, word: str) -> str:
        stem: str = self._stemmer.stem(unicodedata.normalize("NFC", word))
        self[word] = stem
        return stem


_STEMS = _Stems()


def join_stems(words: Iterable[str]) -> str:
    return " ".join(map(_STEMS.__getitem__, words))


def plain_words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def stemmed(phrase: str) -> str:
    return join_stems(plain_words(phrase))


class StemmedText:
    """Finds a phrase in any inflection."""

    def __init__(self, text: str) -> None:
        words = list(WORD.finditer(text))
        self._spans = [word.span() for word in words]
        self._stems = [_STEMS[word.group().lower()] for word in words]
        self._places: dict[str, list[int]] = {}
        for index, stem in enumerate(self._stems):
            self._places.setdefault(stem, []).append(index)

    def find(self, stems: str) -> list[Span]:
        wanted = stems.split()
        return [
            (self._spans[first][0], self._spans[first + len(wanted) - 1][1])
            for first in (self._places.get(wanted[0], []) if wanted else [])
            if self._stems[first : first + len(wanted)] == wanted
        ]
