"""From lists that a model wrote to a document's ranked phrases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from atedata.documents import Document
from atedata.matching import LooseText
from atedata.method import Phrase, Prediction
from atedata.stems import StemmedText, stemmed


def without_repeats(prediction: Prediction) -> Prediction:
    """Of phrases with the same stems, the best stays."""
    kept: dict[str, Phrase] = {}
    for phrase in prediction.phrases:
        kept.setdefault(stemmed(phrase.text), phrase)
    return replace(prediction, phrases=tuple(kept.values()))


def merged_by_rank(lists: Sequence[Sequence[str]]) -> dict[str, float]:
    """Each phrase's mean reciprocal rank over the lists of a document's chunks, best first."""
    spellings: dict[str, str] = {}
    scores: dict[str, float] = {}
    for phrases in lists:
        distinct: dict[str, str] = {}
        for phrase in phrases:
            if stems := stemmed(phrase):
                distinct.setdefault(stems, phrase)
        for rank, (stems, phrase) in enumerate(distinct.items(), start=1):
            spelling = spellings.setdefault(stems, phrase)
            scores[spelling] = scores.get(spelling, 0) + 1 / rank / len(lists)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def placed(document: Document, scores: Mapping[str, float], keep_absent: bool) -> list[Phrase]:
    """A phrase that the text has, if only in another inflection, is spelled as it is there."""
    exact, inflected = LooseText(document.text), StemmedText(document.text)
    phrases = []
    for phrase, score in scores.items():
        if spans := exact.find(phrase) or inflected.find(stemmed(phrase)):
            phrases.append(Phrase(document.text[slice(*spans[0])], score, tuple(spans)))
        elif keep_absent:
            phrases.append(Phrase(phrase, score))
    return phrases
