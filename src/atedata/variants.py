"""Which spellings are one term: cases and plurals. A plural counts only if the text has its singular."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from atedata.documents import Document, term_key
from atedata.segmenting import Segmented
from atedata.tags import WordRange

Key = tuple[str, ...]

# From the end of a plural to the ends that its singular may have.
_PLURALS = {
    "en": r"ies>y (?<!s)s> (?<=[sxzho])es> ves>f ves>fe ices>ex ices>ix ses>sis ae>a i>us a>um a>on men>man",
    "fr": r"s> aux>al aux>ail (?<=u)x>",
    "nl": r"s> (?<=\w{3})en> heden>heid eren> ven>f zen>s (\w)\1en>\1 ([aeou])(\w)en>\1\1\2 ën> a>um",
    "de": r"(?<=[elr])n> en> nen> e> er> s>",
    "es": r"s> es> ones>ón ces>z",
    "pt": r"s> es> ões>ão ns>m is>l",
    "it": r"i>o i>e e>a",
}
_SHORTEST_PLURAL = 4


class Variants(dict[str, str]):
    """From a word as it is spelled to its base form. Defined abbreviations keep their capitals, so AS is not "as"."""

    def __init__(self, documents: Iterable[Document], lang: str, abbreviations: Collection[str] = ()) -> None:
        self._abbreviations = {short for short in abbreviations if not short.islower()}
        spellings = {
            word for document in documents for sentence in document.sentences for word in document.words(sentence)
        }
        self._vocabulary = set(map(term_key, spellings))
        rules = (rule.rpartition(">") for rule in _PLURALS.get(lang, "").split())
        self._rules = [(re.compile(plural + "$"), singular) for plural, _, singular in rules]

    def admit(self, phrases: Iterable[str]) -> None:
        """Let the words of a list be singulars too, before any word is looked up."""
        self._vocabulary |= {term_key(word) for phrase in phrases for word in _words(phrase)}

    def __missing__(self, word: str) -> str:
        base = term_key(word)
        if word.removesuffix("s") in self._abbreviations or word in self._abbreviations:
            base = word.removesuffix("s") if word.removesuffix("s") in self._abbreviations else word
        # AIDS is not the plural of "aid".
        elif len(word) >= _SHORTEST_PLURAL and not (word.isupper() and len(word) <= _SHORTEST_PLURAL + 1):
            singulars = (plural.sub(singular, base) for plural, singular in self._rules if plural.search(base))
            base = next((each for each in singulars if each in self._vocabulary and len(each) > 2), base)
        self[word] = base
        return base

    def key(self, phrase: str) -> Key:
        return tuple(map(self.__getitem__, _words(phrase)))

    def listed(self, phrase: str) -> set[Key]:
        """A list's capitals say nothing, so its "aids" stands for AIDS and for the plural of "aid"."""
        return {self.key(phrase.lower()), self.key(phrase.upper())}


def _words(phrase: str) -> list[str]:
    return [phrase[start:end] for sentence in Segmented(phrase) for start, end in sentence]


class VariantMatcher:
    """Finds keys in any of their spellings, nested ones too."""

    def __init__(self, variants: Variants, keys: Iterable[Key]) -> None:
        self._variants, self._keys = variants, set(keys)
        self._prefixes = {key[:length] for key in self._keys for length in range(1, len(key) + 1)}

    def find(self, words: Sequence[str]) -> Iterator[tuple[Key, WordRange]]:
        bases = tuple(map(self._variants.__getitem__, words))
        for first in range(len(bases)):
            stop = first + 1
            while stop <= len(bases) and (key := bases[first:stop]) in self._prefixes:
                if key in self._keys:
                    yield key, (first, stop)
                stop += 1
