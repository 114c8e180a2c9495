"""Corpora whose gold standard is a list for each document."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from atedata.documents import Annotation, Corpus, Document, Span, term_key
from atedata.segmenting import raw_document
from atedata.stems import StemmedText, plain_words, stemmed
from atedata.tags import outermost

GOLD = "keyphrases"

# One gold keyphrase: its spellings, of which any is right.
Variants = tuple[str, ...]


class Record(NamedTuple):
    id: str
    text: str
    keyphrases: tuple[Variants, ...]


@dataclass(frozen=True)
class Keyphrases(Annotation):
    """`terms` is the union of the lists. Mentions are not stored, but found by stem."""

    lists: Mapping[str, tuple[Variants, ...]]
    # The gold phrases are given as stems, and stemming twice would change some.
    prestemmed: bool = False

    def phrases(self, document: Document) -> list[str]:
        return [phrase for variants in self.lists[document.id] if (phrase := " ".join(variants[0].split()))]

    def stems(self, document: Document) -> set[str]:
        phrases = (phrase for variants in self.lists[document.id] for phrase in variants)
        return {" ".join(plain_words(phrase)) if self.prestemmed else stemmed(phrase) for phrase in phrases} - {""}

    def spans_in(self, document: Document) -> list[Span]:
        text = StemmedText(document.text)
        return sorted(span for stems in self.stems(document) for span in text.find(stems))

    def terms_in(self, document: Document) -> Collection[str]:
        return {term_key(document.text[start:end]) for start, end in self.spans_in(document)}

    def mentions_in(self, document: Document) -> Sequence[Span]:
        return outermost(self.spans_in(document))


def keyphrase_corpus(
    records: Iterable[Record], name: str, version: str, lang: str, subject: str, prestemmed: bool = False
) -> Corpus:
    documents, lists = [], {}
    for record in records:
        documents.append(raw_document(record.id, record.text, lang, subject))
        lists[record.id] = record.keyphrases
    return Corpus(name, version, lang, tuple(documents), {GOLD: keyphrase_annotation(lists, prestemmed)}, GOLD)


def keyphrase_annotation(lists: Mapping[str, tuple[Variants, ...]], prestemmed: bool) -> Keyphrases:
    terms = {term_key(variants[0]): "Keyphrase" for own in lists.values() for variants in own}
    return Keyphrases(terms, {}, lists, prestemmed)


def has_keyphrases(corpus: Corpus) -> bool:
    return isinstance(corpus.annotation, Keyphrases)


@dataclass(frozen=True)
class Shards(Sequence[Corpus]):
    """A training set that stays on disk. Each shard is read when it is asked for."""

    read: Callable[[int], Corpus]
    shards: int
    digest: str

    def __len__(self) -> int:
        return self.shards

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self.shards)[index]
        return self.read(chosen) if isinstance(chosen, int) else list(map(self.read, chosen))


def digests(corpora: Sequence[Corpus]) -> list[str]:
    return [corpora.digest] if isinstance(corpora, Shards) else [corpus.digest for corpus in corpora]
