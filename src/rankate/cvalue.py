"""C-value (Frantzi et al., 2000) without a tagger, and weighted against everyday language."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import ClassVar

from atedata.documents import Document, Span, term_key
from atedata.errors import require_between
from atedata.everyday import content_runs, everyday
from atedata.method import Phrase, Prediction
from atemodels.ranking import Ranker

# The Zipf frequency at which a word says nothing about a domain.
_EVERYDAY = 6.0


@dataclass(kw_only=True)
class CValue(Ranker):
    version: ClassVar[int] = 1

    max_words: int
    # The power of a phrase's rarity in everyday language, by which its C-value is multiplied; 0 is plain C-value.
    contrast: float

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("method.max_words", self.max_words, 1, 20, whole=True)
        require_between("method.contrast", self.contrast, 0, 20)

    def _occurrences(self, document: Document) -> Iterator[tuple[str, Span]]:
        """Every n-gram inside a run of content words, with its words joined by spaces."""
        for sentence in document.sentences:
            for first, stop in content_runs(document, sentence):
                run = sentence[first:stop]
                words = [term_key(word) for word in document.words(run)]
                for start in range(len(run)):
                    for end in range(start + 1, min(start + self.max_words, len(run)) + 1):
                        yield " ".join(words[start:end]), (run[start][0], run[end - 1][1])

    def _weighed(self, documents: Sequence[Document]) -> list[Phrase]:
        frequency = Counter(key for document in documents for key, _ in self._occurrences(document))
        language = everyday(documents[0].lang)
        nested: defaultdict[str, int] = defaultdict(int)
        containers: defaultdict[str, int] = defaultdict(int)
        for key, count in frequency.items():
            words = key.split()
            parts = {" ".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)}
            for part in parts - {key}:
                nested[part] += count
                containers[part] += 1

        def weight(key: str) -> float:
            words = key.split()
            value = log2(len(words) + 1) * (frequency[key] - nested.get(key, 0) / containers.get(key, 1))
            rarity = sum(_EVERYDAY - max(language[word], 2.0) for word in words) / len(words)
            return float(value * max(rarity, 0.1) ** self.contrast)

        return [Phrase(key, weight(key)) for key in sorted(frequency)]

    def _in_document(self, document: Document, phrases: dict[str, Phrase]) -> list[Phrase]:
        spans: dict[str, list[Span]] = {}
        for key, span in self._occurrences(document):
            if key in phrases:
                spans.setdefault(key, []).append(span)
        return [
            Phrase(document.text[slice(*own[0])], phrases[key].score, tuple(own), phrases[key].accepted)
            for key, own in spans.items()
        ]

    def weigh(self, document: Document) -> list[Phrase]:
        return self._in_document(document, {phrase.text: phrase for phrase in self._weighed([document])})

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        if self.for_keyphrases:
            return super().extract(documents)
        terms = {}
        for lang in {document.lang for document in documents}:
            weighed = self._weighed([document for document in documents if document.lang == lang])
            terms[lang] = {phrase.text: phrase for phrase in self.shortlist(weighed)}
        return [Prediction.ranked(each.id, self._in_document(each, terms[each.lang])) for each in documents]
