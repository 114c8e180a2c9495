"""From the probabilities of single mentions to what the whole corpus says about each term."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from atedata.documents import Document, Span, term_key
from atedata.matching import TermMatcher, is_wordlike
from atedata.method import Phrase, Prediction
from atedata.storage import write_atomically

# Less likely spans are not kept.
FLOOR = 0.005

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class ScoredSpans:
    """Rows of (document index, start, end, words), and for each a probability from every output of the network."""

    places: NDArray[np.int64]
    probabilities: Floats

    @classmethod
    def joined(cls, places: Sequence[Sequence[int]], probabilities: Sequence[Floats], outputs: int) -> "ScoredSpans":
        return cls(
            np.array(places, dtype=np.int64).reshape(-1, 4),
            np.concatenate([np.zeros((0, outputs), dtype=np.float32), *probabilities]),
        )

    def write(self, path: Path) -> None:
        write_atomically(path, save({"places": self.places, "probabilities": self.probabilities}))

    @classmethod
    def read(cls, path: Path) -> "ScoredSpans":
        return cls(**load_file(path))


class Evidence:
    """A row for every candidate term of each group of documents that share a language and a domain."""

    def __init__(self, documents: Sequence[Document], spans: ScoredSpans) -> None:
        self._documents = documents
        rows: dict[tuple[str, str, str], int] = {}
        self._mentions: list[dict[int, list[Span]]] = [{} for _ in documents]
        kept, row_of = [], []
        for index, (document_index, start, end, _) in enumerate(spans.places.tolist()):
            document = documents[document_index]
            if is_wordlike(key := term_key(document.text[start:end])):
                row = rows.setdefault((document.lang, document.domain, key), len(rows))
                self._mentions[document_index].setdefault(row, []).append((start, end))
                kept.append(index)
                row_of.append(row)

        self.groups: dict[tuple[str, str], dict[str, int]] = {(doc.lang, doc.domain): {} for doc in documents}
        for (lang, domain, key), row in rows.items():
            self.groups[lang, domain][key] = row
        self.frequency = np.ones(len(rows))
        for group, terms in self.groups.items():
            members = (document for document in documents if (document.lang, document.domain) == group)
            for key, count in TermMatcher(terms).count(members).items():
                self.frequency[terms[key]] = count

        self.words = np.zeros(len(rows))
        self.words[row_of] = spans.places[kept, 3]
        self.highest = np.zeros((len(rows), spans.probabilities.shape[1]))
        total = np.zeros_like(self.highest)
        np.maximum.at(self.highest, row_of, spans.probabilities[kept])
        np.add.at(total, row_of, spans.probabilities[kept])
        # Over all occurrences, those under the floor too: how consistently the phrase is tagged.
        self.mean = total / self.frequency[:, None]

    def term_scores(self, document: Document, scores: Floats) -> dict[str, float]:
        """Of the candidates in the group of `document`."""
        return {key: float(scores[row]) for key, row in self.groups[document.lang, document.domain].items()}

    def predictions(self, scores: Floats, threshold: float) -> list[Prediction]:
        lowest = min(FLOOR, threshold)
        return [
            Prediction.ranked(
                document.id,
                (
                    Phrase(document.text[slice(*spans[0])], score, spans, score >= threshold)
                    for spans, row in sorted((tuple(sorted(spans)), row) for row, spans in mentions.items())
                    if (score := float(scores[row])) >= lowest and score > 0
                ),
            )
            for document, mentions in zip(self._documents, self._mentions, strict=True)
        ]
