"""Raw text with everything else as character offsets into it."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from atedata.storage import digest

Span = tuple[int, int]
Sentence = tuple[Span, ...]

# The qualifier of a corpus whose gold list has a space between all tokens.
TOKENISED = "list:tokenised"


def term_key(phrase: str) -> str:
    """The form in which terms are compared: lower case, composed accents, straight apostrophes, single spaces."""
    return " ".join(unicodedata.normalize("NFC", phrase).lower().replace("’", "'").split())


@dataclass(frozen=True)
class Document:
    """Text without labels. `domain` is its subject in plain words, such as "wind energy"."""

    id: str
    text: str
    lang: str
    domain: str
    sentences: Sequence[Sentence]

    def words(self, sentence: Sentence) -> list[str]:
        return [self.text[start:end] for start, end in sentence]

    def text_of(self, words: Sentence) -> str:
        return self.text[words[0][0] : words[-1][1]]

    @cached_property
    def digest(self) -> str:
        return digest(self.id, self.text, self.lang, self.domain, self.sentences)


@dataclass(frozen=True)
class Annotation:
    """One gold standard: the corpus's term list (key to label) and each document's outermost mentions."""

    terms: Mapping[str, str]
    mentions: Mapping[str, tuple[Span, ...]]

    def terms_in(self, document: Document) -> Collection[str]:
        """The keys of the phrases that are right answers wherever they stand in this document."""
        return self.terms

    def mentions_in(self, document: Document) -> Sequence[Span]:
        return self.mentions[document.id]


@dataclass(frozen=True)
class Corpus:
    """The labelled documents of one domain in one language. `gold` names the annotation that is scored."""

    name: str
    version: str
    lang: str
    documents: tuple[Document, ...]
    annotations: Mapping[str, Annotation]
    gold: str
    # How the scored data departs from the published corpus; they go into the signature.
    qualifiers: tuple[str, ...] = ()
    # Terms shown to the method, which count neither for nor against it.
    unscored_terms: frozenset[str] = frozenset()

    @property
    def annotation(self) -> Annotation:
        return self.annotations[self.gold]

    @property
    def sentence_count(self) -> int:
        return sum(len(document.sentences) for document in self.documents)

    @cached_property
    def digest(self) -> str:
        """Of the texts and all annotations, whichever is scored."""
        return digest([document.digest for document in self.documents], self.annotations, self.unscored_terms)
