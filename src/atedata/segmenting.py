"""Raw text into sentences and words, in the style of the training data: `COVID-19` is one word, `d'urgence` two."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import regex

from atedata.documents import Document, Sentence

# Scripts without spaces are read a character at a time.
_LETTERS = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]++"
_WORD = regex.compile(
    rf"""(?V1x)
      (?:[cdjlmnstCDJLMNST]|[qQ]u) ['’] (?=\p{{L}}\p{{M}}*\p{{L}})
    | (?:\p{{L}}\.){{2,}}+
    | {_LETTERS} (?: (?:[-‐‑]|(?<=\d)[.,](?=\d)) {_LETTERS} )*+ (?:[+\#]++(?!\w))?
    | ['’]s\b
    | \S\p{{M}}*+
    """
)
_SENTENCE_END = regex.compile(
    r"""(?V1x)
      [.!?…।؟] (?<!\b(?:\p{L}|al|[Ff]ig|[Ee]q|vs|cf|[DM]r|Mrs|Prof|St|Nr|nr)\.) ["'’”)\]]*+ (?=\s)
    | [。！？\t\f\u2029]
    # A line that goes on in lower case, or after a comma, was only wrapped.
    | (?<!,\ ?\r?) \n (?!\ *+\p{Ll})
    | \n\ *+\r?\n
    """
)


@dataclass(frozen=True)
class Segmented(Sequence[Sentence]):
    """A text's sentences, found when they are first needed and kept at eight bytes a word."""

    text: str
    # Raised with every change of the rules, since it is part of a document's digest.
    version: int = 1

    @cached_property
    def _offsets(self) -> tuple["array[int]", "array[int]"]:
        words, stops = array("I"), array("I", [0])
        ends = [0, *(match.end() for match in _SENTENCE_END.finditer(self.text)), len(self.text)]
        for start, end in pairwise(ends):
            words.extend([offset for word in _WORD.finditer(self.text, start, end) for offset in word.span()])
            if len(words) > stops[-1]:
                stops.append(len(words))
        return words, stops

    def __len__(self) -> int:
        return len(self._offsets[1]) - 1

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return self._sentence(chosen) if isinstance(chosen, int) else tuple(map(self._sentence, chosen))

    def __iter__(self) -> Iterator[Sentence]:
        return map(self._sentence, range(len(self)))

    def _sentence(self, index: int) -> Sentence:
        words, stops = self._offsets
        own = words[stops[index] : stops[index + 1]]
        return tuple(zip(own[::2], own[1::2], strict=True))


def raw_document(id: str, text: str, lang: str, domain: str) -> Document:
    return Document(id, text, lang, domain, Segmented(text))


def chunks(document: Document, max_words: int) -> list[Sentence]:
    """The document's words in runs of whole sentences. Only a sentence that is too long by itself is divided."""
    runs: list[Sentence] = []
    for sentence in document.sentences:
        if runs and len(runs[-1]) + len(sentence) <= max_words:
            runs[-1] += sentence
        else:
            runs += [sentence[start : start + max_words] for start in range(0, len(sentence), max_words)]
    return runs
