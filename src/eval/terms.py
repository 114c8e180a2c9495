"""Term lists: one set of terms for the corpus, matched exactly against the gold list."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from atedata.documents import TOKENISED, Corpus, term_key
from atedata.method import Prediction, best_phrases
from atedata.tags import ranges_of


@dataclass(frozen=True)
class Counts:
    matches: int
    predicted: int
    gold: int

    @property
    def f1(self) -> float:
        return 2 * self.matches / (self.predicted + self.gold) if self.matches else 0.0

    def scores(self) -> dict[str, float]:
        return {
            "precision": self.matches / self.predicted if self.matches else 0.0,
            "recall": self.matches / self.gold if self.matches else 0.0,
            "f1": self.f1,
            "matches": self.matches,
            "predicted": self.predicted,
            "gold": self.gold,
        }


def compared_sets(
    predicted: Iterable[str], gold: Iterable[str], unscored: Collection[str] = ()
) -> tuple[set[str], set[str]]:
    """`gold` and `unscored` hold term keys."""
    gold_keys = set(gold).difference(unscored)
    return {term if term in gold_keys else term_key(term) for term in predicted} - {"", *unscored}, gold_keys


def count_terms(predicted: Iterable[str], gold: Iterable[str], unscored: Collection[str] = ()) -> Counts:
    predicted_keys, gold_keys = compared_sets(predicted, gold, unscored)
    return Counts(len(predicted_keys & gold_keys), len(predicted_keys), len(gold_keys))


def count_predictions(predictions: Sequence[Prediction], corpus: Corpus) -> Counts:
    return count_terms(predicted_terms(predictions, corpus), corpus.annotation.terms, corpus.unscored_terms)


def predicted_terms(predictions: Sequence[Prediction], corpus: Corpus) -> list[str]:
    """Predictions for other documents than the corpus's are ignored."""
    documents = {document.id: document for document in corpus.documents}
    own = [prediction for prediction in predictions if prediction.id in documents]
    if TOKENISED in corpus.qualifiers:
        return _spelled_as_tokens(own, corpus)
    return [key for key, phrase in best_phrases(own).items() if phrase.accepted]


def _spelled_as_tokens(predictions: Sequence[Prediction], corpus: Corpus) -> list[str]:
    phrases = {prediction.id: prediction.phrases for prediction in predictions}
    terms = []
    for document in corpus.documents:
        words = [word for sentence in document.sentences for word in sentence]
        accepted = [phrase for phrase in phrases.get(document.id, ()) if phrase.accepted]
        terms += [phrase.text for phrase in accepted if not phrase.spans]
        spans = [phrase.spans[0] for phrase in accepted if phrase.spans]
        for (start, end), (first, stop) in zip(spans, ranges_of(words, spans), strict=True):
            terms.append(" ".join(document.text[max(start, a) : min(end, b)] for a, b in words[first:stop]))
    return terms


def best_threshold(lists: Sequence[tuple[Mapping[str, float], Collection[str]]]) -> tuple[float, float]:
    """The one threshold with the best mean F1 over (term scores, gold list) pairs, and that F1."""
    ranked = sorted(
        ((score, index, term in gold) for index, (scores, gold) in enumerate(lists) for term, score in scores.items()),
        reverse=True,
    )
    matches, predicted, f1 = [0] * len(lists), [0] * len(lists), [0.0] * len(lists)
    threshold, best = 0.5, 0.0
    for place, (score, index, is_gold) in enumerate(ranked, start=1):
        matches[index] += is_gold
        predicted[index] += 1
        f1[index] = Counts(matches[index], predicted[index], len(lists[index][1])).f1
        following = ranked[place][0] if place < len(ranked) else None
        if following != score and (mean := sum(f1) / len(lists)) > best:
            halfway = score if following is None else (score + following) / 2
            threshold, best = (score if halfway == following else halfway), mean
    return threshold, best
