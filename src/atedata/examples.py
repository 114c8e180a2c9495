"""Single labelled sentences, to show to a prompted model."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from atedata.documents import Annotation, Corpus, Document, Sentence, term_key
from atedata.errors import UserError
from atedata.matching import TermMatcher
from atedata.storage import digest
from atedata.tags import WordRange, ranges_of, span_of

# An example of this length is a real sentence, not a heading or a table row, and keeps the prompt short.
_TYPICAL_WORDS = range(8, 31)


@dataclass(frozen=True)
class Example:
    corpus: Corpus
    document: Document
    sentence: Sentence
    mentions: tuple[WordRange, ...]

    @property
    def words(self) -> list[str]:
        return self.document.words(self.sentence)

    @property
    def terms(self) -> set[str]:
        """The marked terms and the gold entries nested in them or elsewhere in the sentence."""
        text, gold = self.document.text, self.corpus.annotation.terms_in(self.document)
        marked = {term_key(text[slice(*span_of(self.sentence, words))]) for words in self.mentions}
        return marked | {key for key, _ in TermMatcher(gold).find(text, self.sentence)}

    def as_corpus(self) -> Corpus:
        """A corpus with no label but this sentence's."""
        document = replace(self.document, sentences=(self.sentence,))
        annotation = Annotation(
            {term: self.corpus.annotation.terms[term] for term in sorted(self.terms & {*self.corpus.annotation.terms})},
            {document.id: tuple(span_of(self.sentence, words) for words in self.mentions)},
        )
        return replace(self.corpus, documents=(document,), annotations={self.corpus.gold: annotation})


def labelled_sentences(corpus: Corpus) -> Iterator[Example]:
    for document in corpus.documents:
        words = [word for sentence in document.sentences for word in sentence]
        stops = dict(ranges_of(words, corpus.annotation.mentions_in(document)))
        offset = 0
        for sentence in document.sentences:
            firsts = [first for first in range(offset, offset + len(sentence)) if first in stops]
            mentions = tuple((first - offset, stops[first] - offset) for first in firsts)
            yield Example(corpus, document, sentence, mentions)
            offset += len(sentence)


def choose_examples(corpora: Sequence[Corpus], seed: int) -> list[Example]:
    """Two different sentences with terms, then one without."""
    examples = list(
        {tuple(example.words): example for corpus in corpora for example in labelled_sentences(corpus)}.values()
    )
    random.Random(seed).shuffle(examples)
    examples.sort(key=lambda example: (not _reads_well(example.words), len(example.mentions) == 1))
    with_terms = [example for example in examples if example.mentions][:2]
    without_terms = [example for example in examples if not example.mentions][:1]
    if len(with_terms) < 2 or not without_terms:
        raise UserError("demonstrations need two training sentences with terms and one without")
    return with_terms + without_terms


def _reads_well(words: list[str]) -> bool:
    return len(words) in _TYPICAL_WORDS and words[-1] == "." and sum(map(str.isalpha, words)) >= 0.75 * len(words)


def without_examples(corpus: Corpus, examples: Sequence[Example]) -> Corpus:
    """Drop every copy of the examples' sentences, and stop scoring their terms."""
    shown = [example.words for example in examples]
    documents = tuple(
        replace(document, sentences=tuple(s for s in document.sentences if document.words(s) not in shown))
        for document in corpus.documents
    )
    return replace(
        corpus,
        documents=documents,
        qualifiers=(*corpus.qualifiers, f"without-demonstrations:{digest(shown)[:8]}"),
        unscored_terms=frozenset(term for example in examples for term in example.terms),
    )
