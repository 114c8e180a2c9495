"""All that is said of a run's predictions: scores, leaks, errors, and what reports need of the test set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from atedata.documents import Corpus, Span, term_key
from atedata.keyphrases import Keyphrases, has_keyphrases
from atedata.matching import TermMatcher
from atedata.method import Account, Prediction
from atedata.splits import Split
from atedata.tags import outermost, span_of
from eval.analysis import Entry, breakdowns, entries_of, error_metrics, units
from eval.leaks import LeakCheck, known_phrases, passages
from eval.scoring import headline, scores

# Of the test set, for the report's viewer.
_EXCERPT_CHARACTERS = 24_000
_EXCERPT_PER_DOCUMENT = 4_000


@dataclass(frozen=True)
class Assessment:
    metrics: dict[str, Any]
    analysis: dict[str, Any]
    entries: list[Entry]


def assess(
    predictions: Sequence[Prediction], val_predictions: Sequence[Prediction] | None, split: Split, account: Account
) -> Assessment:
    scored, known = split.scored, known_phrases(split.train)
    entries = entries_of(predictions, scored, known)
    metrics = scores(predictions, scored, split.protocol, split.k) | error_metrics(entries)
    if not has_keyphrases(scored):
        from eval.spans import span_scores

        metrics |= {f"span/{name}": score for name, score in span_scores(predictions, scored).items()}
    if val_predictions:
        key = headline(split.protocol)
        f1 = {f"val/{each.lang}/f1": scores(val_predictions, each, split.protocol, split.k)[key] for each in split.val}
        metrics |= {"val/f1": sum(f1.values()) / len(f1), **f1}

    leaks = LeakCheck(scored)
    # Validation labels choose epochs and thresholds, so they count as training unless they are what is scored.
    labelled = [split.train, split.val] if split.has_test else [split.train]
    texts = (text for corpora in labelled for corpus in corpora for each in corpus.documents for text in passages(each))
    metrics |= leaks.shares("train", texts, known | (known_phrases(split.val) if split.has_test else set()))
    if account.shown is not None:
        phrases = (phrase for _, own in account.shown for phrase in own)
        metrics |= leaks.shares("demonstration", (text for text, _ in account.shown), phrases)
    analysis = {
        "units": units(entries, predictions, scored, split.protocol),
        "breakdowns": breakdowns(entries),
        "excerpt": _excerpt(predictions, scored),
    }
    return Assessment(metrics, analysis, entries)


def _excerpt(predictions: Sequence[Prediction], corpus: Corpus) -> list[dict[str, Any]]:
    """The start of the first documents, with spans that do not overlap: right, wrong or missed."""
    excerpt, room, gold = [], _EXCERPT_CHARACTERS, corpus.annotation
    matcher = TermMatcher(() if isinstance(gold, Keyphrases) else gold.terms)
    for document, prediction in zip(corpus.documents, predictions, strict=True):
        if room <= 0:
            break
        text = document.text[:_EXCERPT_PER_DOCUMENT]
        room -= len(text)
        gold_spans: list[Span]
        if isinstance(gold, Keyphrases):
            gold_spans = gold.spans_in(document)
        else:
            sentences = (words for words in document.sentences if words[0][0] < len(text))
            gold_spans = [
                span_of(words, found) for words in sentences for _, found in matcher.find(document.text, words)
            ]
        keys = gold.terms_in(document)
        kinds = dict.fromkeys(gold_spans, "missed")
        accepted = {term_key(phrase.text) for phrase in prediction.accepted}
        kinds |= {span: "right" for span in gold_spans if term_key(document.text[slice(*span)]) in accepted}
        for phrase in prediction.accepted:
            kinds |= dict.fromkeys(phrase.spans, "right" if term_key(phrase.text) in keys else "wrong")
        visible = (
            span for span in kinds if span[1] <= len(text) and term_key(text[slice(*span)]) not in corpus.unscored_terms
        )
        marks = [[*span, kinds[span]] for span in outermost(visible)]
        excerpt.append({"id": document.id, "text": text, "cut": len(text) < len(document.text), "marks": marks})
    return excerpt
