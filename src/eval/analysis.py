"""Where a run is right and wrong: every predicted or gold phrase, and sums over them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from atedata.documents import Corpus
from atedata.keyphrases import Keyphrases
from atedata.matching import TermMatcher
from atedata.method import Prediction
from atedata.splits import TERM_LIST
from atedata.stems import StemmedText, plain_words, stemmed
from eval.error_types import GoldPhrases, shares_of
from eval.scoring import judge
from eval.terms import compared_sets, predicted_terms

# Leading letters stand in for a stem in any language.
_FAMILY_LETTERS = 5


@dataclass(frozen=True)
class Entry:
    """A term of the corpus, or a keyphrase of `document`."""

    document: str | None
    text: str
    predicted: bool
    gold: bool
    label: str | None
    frequency: int
    # Whether it is a gold phrase of the training data, and whether it is part of a longer gold phrase here.
    seen: bool
    nested: bool
    error_type: str | None
    source: str | None = None


def family(term: str) -> str:
    """Terms that share their longest word, like "ventricular" and "left ventricular mass", stand or fall together."""
    return max(plain_words(term) or [term], key=len)[:_FAMILY_LETTERS]


def _term_entries(predictions: Sequence[Prediction], corpus: Corpus, known: Collection[str]) -> Iterator[Entry]:
    labels = corpus.annotation.terms
    predicted, gold = compared_sets(predicted_terms(predictions, corpus), labels, corpus.unscored_terms)
    frequency = TermMatcher(predicted | gold).count(corpus.documents)
    phrases = GoldPhrases(tuple(term.split()) for term in labels)
    for term in sorted(predicted | gold):
        words, is_gold = tuple(term.split()), term in gold
        error = None if is_gold else phrases.error_type(words)
        nested = phrases.is_nested(words)
        yield Entry(
            None, term, term in predicted, is_gold, labels.get(term), frequency[term], term in known, nested, error
        )


def _keyphrase_entries(predictions: Sequence[Prediction], corpus: Corpus, known: Collection[str]) -> Iterator[Entry]:
    """Under the standard protocol, for whole lists."""
    annotation, known_stems = corpus.annotation, set(map(stemmed, known))
    assert isinstance(annotation, Keyphrases)
    accepted = {prediction.id: prediction.accepted for prediction in predictions}
    for document, verdict in zip(corpus.documents, judge(predictions, corpus, "standard").verdicts, strict=True):
        text, gold = StemmedText(document.text), dict(verdict.gold)
        phrases = GoldPhrases(tuple(stems.split()) for stems in gold)
        spellings = {stemmed(phrase): phrase for phrase in annotation.phrases(document)}
        given = {stems: accepted[document.id][place] for place, stems, _, _ in verdict.predicted}
        for stems in {**given, **gold}:
            words, own = tuple(stems.split()), given.get(stems)
            yield Entry(
                document.id,
                own.text if own else spellings.get(stems, stems),
                stems in given,
                stems in gold,
                ("present" if gold[stems] else "absent") if stems in gold else None,
                len(text.find(stems)),
                stems in known_stems,
                phrases.is_nested(words),
                None if stems in gold else phrases.error_type(words),
                own.source if own else None,
            )


def entries_of(predictions: Sequence[Prediction], corpus: Corpus, known: Collection[str]) -> list[Entry]:
    """`known` holds the keys of the training data's gold phrases."""
    find = _keyphrase_entries if isinstance(corpus.annotation, Keyphrases) else _term_entries
    return list(find(predictions, corpus, known))


def _bucket(value: int, names: dict[int, str]) -> str:
    return names[max(least for least in names if least <= value)]


_LENGTHS = {0: "1", 2: "2", 3: "3", 4: "4", 5: "5+"}
_FREQUENCIES = {0: "0", 1: "1", 2: "2-4", 5: "5-19", 20: "20+"}
_BREAKDOWNS: dict[str, tuple[Callable[[Entry], str | None], Sequence[str]]] = {
    "words": (lambda entry: _bucket(len(entry.text.split()), _LENGTHS), [*_LENGTHS.values()]),
    "label": (lambda entry: entry.label, []),
    "frequency": (lambda entry: _bucket(entry.frequency, _FREQUENCIES), [*_FREQUENCIES.values()]),
    "training": (lambda entry: "seen" if entry.seen else "unseen", ["seen", "unseen"]),
    "nesting": (lambda entry: "nested" if entry.nested else "not nested", ["nested", "not nested"]),
}


def _counts(entries: Sequence[Entry], group_of: Callable[[Entry], str | None]) -> dict[str, list[int]]:
    """Matches, predicted and gold."""
    counts: dict[str, list[int]] = {}
    for entry in entries:
        if (group := group_of(entry)) is not None:
            own = counts.setdefault(group, [0, 0, 0])
            own[:] = own[0] + (entry.predicted and entry.gold), own[1] + entry.predicted, own[2] + entry.gold
    return dict(sorted(counts.items()))


def breakdowns(entries: Sequence[Entry]) -> dict[str, dict[str, list[int]]]:
    tables = {}
    for name, (group_of, order) in _BREAKDOWNS.items():
        counts = _counts(entries, group_of)
        tables[name] = {group: counts[group] for group in order or counts if group in counts}
    return tables


def error_metrics(entries: Sequence[Entry]) -> dict[str, float]:
    """The share of each error type, and of each source of phrases with its precision."""
    metrics = {
        f"errors/{name}": share for name, share in shares_of(filter(None, (e.error_type for e in entries))).items()
    }
    predicted = Counter(entry.predicted for entry in entries)[True]
    for source, (matches, count, _) in _counts(entries, lambda entry: entry.source).items():
        metrics |= {f"source/{source}/share": count / predicted, f"source/{source}/precision": matches / count}
    return metrics


def units(entries: Sequence[Entry], predictions: Sequence[Prediction], corpus: Corpus, protocol: str) -> dict[str, Any]:
    """The four sums behind the headline F1, for each family of terms or each document."""
    if protocol == TERM_LIST:
        counts = _counts(entries, lambda entry: family(entry.text))
        return {name: [matches, predicted, matches, gold] for name, (matches, predicted, gold) in counts.items()}
    judgement = judge(predictions, corpus, protocol)
    ratios = judgement.ratios(*judgement.protocol.headline, judgement.protocol.average)
    return {document.id: row for document, row in zip(corpus.documents, ratios.tolist(), strict=True)}
