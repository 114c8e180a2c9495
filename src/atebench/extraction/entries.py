"""From a method's phrases to glossary entries, with variants grouped and every occurrence counted."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from atedata.abbreviations import abbreviations
from atedata.documents import Document, Sentence, Span
from atedata.method import Prediction
from atedata.tags import span_of
from atedata.variants import Key, VariantMatcher, Variants

_EXAMPLES = 2
_EXAMPLE_WORDS = range(6, 41)
# Of a longer sentence, this many characters on each side of the term.
_CONTEXT = 120


@dataclass
class Term:
    """`term` is the commonest spelling in the text. `frequency` and `documents` count the variants too."""

    term: str
    score: float | None
    frequency: int
    documents: int
    variants: list[str]
    examples: list[str]
    lang: str
    # The document's id, for a keyphrase.
    document: str | None = None
    # "accept" for a term that was accepted in an earlier review.
    decision: str = ""


@dataclass
class Lists:
    left_out: Collection[str] = ()
    # Each a term and its variants.
    accepted: Sequence[Sequence[str]] = ()


@dataclass
class _Group:
    # The key of the long form, whose spellings name the group.
    head: Key
    name: str
    score: float | None = None
    decision: str = ""
    spellings: Counter[str] = field(default_factory=Counter)
    # Of the head's spellings; one that opens a sentence counts for little, since its capital says nothing.
    votes: dict[str, float] = field(default_factory=dict)
    documents: int = 0
    last_document: str | None = None
    # Each with whether it reads as a whole sentence.
    examples: dict[str, bool] = field(default_factory=dict)

    def count(self, document: Document, sentence: Sentence, span: Span, is_head: bool) -> None:
        self.spellings[spelling := " ".join(document.text[slice(*span)].split())] += 1
        if is_head:
            self.votes[spelling] = self.votes.get(spelling, 0) + (0.001 if span[0] == sentence[0][0] else 1)
        self.documents += document.id != self.last_document
        self.last_document = document.id
        reads_well = len(sentence) in _EXAMPLE_WORDS
        if sum(self.examples.values()) < _EXAMPLES and (reads_well or len(self.examples) < _EXAMPLES):
            start, end = sentence[0][0], sentence[-1][1]
            if len(sentence) >= _EXAMPLE_WORDS.stop:
                start, end = max(start, span[0] - _CONTEXT), min(end, span[1] + _CONTEXT)
            text = "…" * (start > sentence[0][0]) + document.text[start:end] + "…" * (end < sentence[-1][1])
            self.examples[" ".join(text.split())] = reads_well

    def entry(self, lang: str) -> Term:
        term = max(self.votes, key=self.votes.__getitem__, default=self.name)
        variants = [spelling for spelling, _ in self.spellings.most_common() if spelling != term]
        examples = sorted(self.examples, key=lambda text: not self.examples[text])[:_EXAMPLES]
        return Term(
            term, self.score, self.spellings.total(), self.documents, variants, examples, lang, None, self.decision
        )


def _caseless(key: Key) -> Key:
    return tuple(word.lower() for word in key)


class Grouper:
    """For documents in one language."""

    def __init__(self, documents: Sequence[Document], lists: Lists) -> None:
        defined = Counter(pair for document in documents for pair in abbreviations(document.text))
        self._variants = Variants(documents, documents[0].lang, {short for short, _ in defined})
        self._variants.admit([*lists.left_out, *(spelling for own in lists.accepted for spelling in own)])
        # An abbreviation with several meanings goes with its commonest.
        self._long_forms = {
            self._variants.key(short): self._variants.key(long) for (short, long), _ in reversed(defined.most_common())
        }
        self._by_caseless = {_caseless(short): long for short, long in self._long_forms.items()}
        self._left_out = {key for phrase in lists.left_out for key in self._listed(phrase)}
        self._accepted = {key: own[0] for own in lists.accepted for phrase in own for key in self._listed(phrase)}

    def _listed(self, phrase: str) -> Iterable[Key]:
        keys = set(map(_caseless, self._variants.listed(phrase)))
        return keys | {_caseless(self._by_caseless[key]) for key in keys & self._by_caseless.keys()}

    def entries(
        self, documents: Sequence[Document], predictions: Sequence[Prediction], carried: Iterable[str] = ()
    ) -> list[Term]:
        """Best first. `carried` terms are listed whether or not the method found them."""
        groups: dict[Key, _Group] = {}
        heads: dict[str, Key] = {}
        found = ((phrase.text, phrase.score) for prediction in predictions for phrase in prediction.accepted)
        for text, score in (*found, *((term, None) for term in carried)):
            if text not in heads:
                heads[text] = self._long_forms.get(key := self._variants.key(text), key)
            if _caseless(head := heads[text]) not in self._left_out or score is None:
                group = groups.setdefault(head, _Group(head, " ".join(text.split())))
                group.score = max(filter(None, (group.score, score)), default=None)
                group.decision = "accept" if _caseless(head) in self._accepted else ""
        by_key = {**{short: groups[long] for short, long in self._long_forms.items() if long in groups}, **groups}
        matcher = VariantMatcher(self._variants, by_key)
        for document in documents:
            for sentence in document.sentences:
                for key, words in matcher.find(document.words(sentence)):
                    by_key[key].count(document, sentence, span_of(sentence, words), key == by_key[key].head)
        self._count_inside_words(
            documents,
            predictions,
            {text: groups[head] for text, head in heads.items() if head in groups and not groups[head].spellings},
        )
        entries = [group.entry(documents[0].lang) for group in groups.values()]
        return sorted(entries, key=lambda entry: (-(entry.score or 0), -entry.frequency, entry.term))

    @staticmethod
    def _count_inside_words(
        documents: Sequence[Document], predictions: Sequence[Prediction], unmatched: dict[str, _Group]
    ) -> None:
        """A model may name part of a word, as "COVID" in "COVID-19"."""
        for document, prediction in zip(documents, predictions, strict=True):
            for phrase in (phrase for phrase in prediction.accepted if phrase.text in unmatched):
                for span in phrase.spans:
                    place = bisect_right(document.sentences, span[0], key=lambda words: words[0][0])
                    sentence = document.sentences[max(place - 1, 0)]
                    unmatched[phrase.text].count(document, sentence, span, is_head=True)
