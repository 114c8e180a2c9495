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
from atedata.phrases import without_repeats
from atedata.storage import write_atomically

# Less likely spans are not kept.
FLOOR = 0.005

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class ScoredSpans:
    """Rows of (document index, start, end, words), and for each a probability from every output of the network."""

    places: NDArray[np.int64]
    probabilities: Floats
    # What scoring took, which a run that reuses the spans still reports.
    seconds: float = 0.0

    @classmethod
    def joined(cls, places: Sequence[Sequence[int]], probabilities: Sequence[Floats], outputs: int) -> "ScoredSpans":
        return cls(
            np.array(places, dtype=np.int64).reshape(-1, 4),
            np.concatenate([np.zeros((0, outputs), dtype=np.float32), *probabilities]),
        )

    def write(self, path: Path) -> None:
        write_atomically(
            path,
            save({"places": self.places, "probabilities": self.probabilities, "seconds": np.array([self.seconds])}),
        )

    @classmethod
    def read(cls, path: Path) -> "ScoredSpans":
        stored = load_file(path)
        return cls(stored["places"], stored["probabilities"], float(stored["seconds"][0]))


class Evidence:
    """A row for every candidate of each group: the documents of a language and domain or, for keyphrases, just one."""

    def __init__(self, documents: Sequence[Document], spans: ScoredSpans, per_document: bool = False) -> None:
        self._documents, self.per_document = documents, per_document
        rows: dict[tuple[tuple[str, str], str], int] = {}
        self._mentions: list[dict[int, list[Span]]] = [{} for _ in documents]
        kept, row_of = [], []
        for index, (document_index, start, end, _) in enumerate(spans.places.tolist()):
            document = documents[document_index]
            if is_wordlike(key := term_key(document.text[start:end])):
                row = rows.setdefault((self.group_of(document), key), len(rows))
                self._mentions[document_index].setdefault(row, []).append((start, end))
                kept.append(index)
                row_of.append(row)

        members: dict[tuple[str, str], list[Document]] = {}
        for document in documents:
            members.setdefault(self.group_of(document), []).append(document)
        self.groups: dict[tuple[str, str], dict[str, int]] = {group: {} for group in members}
        for (group, key), row in rows.items():
            self.groups[group][key] = row
        self.frequency = np.ones(len(rows))
        for group, terms in self.groups.items():
            for key, count in TermMatcher(terms).count(members[group]).items():
                self.frequency[terms[key]] = count

        self.words = np.zeros(len(rows))
        self.words[row_of] = spans.places[kept, 3]
        self.first_offset = np.full(len(rows), np.inf)
        np.minimum.at(self.first_offset, row_of, spans.places[kept, 1])
        self.highest = np.zeros((len(rows), spans.probabilities.shape[1]))
        total = np.zeros_like(self.highest)
        np.maximum.at(self.highest, row_of, spans.probabilities[kept])
        np.add.at(total, row_of, spans.probabilities[kept])
        # Over all occurrences, those under the floor too: how consistently the phrase is tagged.
        self.mean = total / self.frequency[:, None]

    def group_of(self, document: Document) -> tuple[str, str]:
        return document.lang, document.id if self.per_document else document.domain

    def predictions(self, scores: Floats, threshold: float) -> list[Prediction]:
        lowest = min(FLOOR, threshold)
        predictions = [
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
        return list(map(without_repeats, predictions)) if self.per_document else predictions
