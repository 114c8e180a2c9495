import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from atedata.documents import TOKENISED, Annotation, Corpus
from atedata.method import Phrase, Prediction
from eval.spans import span_scores
from eval.terms import best_threshold, count_predictions, count_terms
from support import document

LETTERS = "abcdefgh"
TERMS = st.sets(st.sampled_from(LETTERS))


@given(TERMS, TERMS)
def test_scores_agree_with_scikit_learn(predicted, gold):
    scores = count_terms([*predicted, *(f" {term.upper()}" for term in predicted), ""], gold).scores()
    expected = precision_recall_fscore_support(
        [term in gold for term in LETTERS], [term in predicted for term in LETTERS], average="binary", zero_division=0
    )
    assert [scores["precision"], scores["recall"], scores["f1"]] == pytest.approx(expected[:3])


def test_unscored_terms_count_on_neither_side():
    counts = count_terms(["shown", "right", "wrong"], ["shown", "right", "missed", "also missed"], {"shown"})
    assert (counts.matches, counts.predicted, counts.gold) == (1, 2, 3)


@given(st.lists(st.tuples(st.dictionaries(st.sampled_from(LETTERS), st.floats(0, 1)), TERMS), min_size=1, max_size=3))
def test_no_threshold_beats_the_best(lists):
    def f1(cut):
        return sum(count_terms([t for t in scores if scores[t] >= cut], gold).f1 for scores, gold in lists) / len(lists)

    threshold, best = best_threshold(lists)
    assert f1(threshold) == pytest.approx(best)
    assert all(f1(score) <= best + 1e-9 for scores, _ in lists for score in scores.values())


def corpus_of(text, terms, mentions=(), **settings):
    annotation = Annotation(dict.fromkeys(terms, "Term"), {"doc": mentions})
    return Corpus("c/en/d", "1", "en", (document(text),), {"ann": annotation}, "ann", **settings)


def test_the_tokenised_list_is_met_with_tokenised_spelling():
    predictions = [Prediction("doc", (Phrase("angle d'attaque", 1, ((0, 15),)), Phrase("x", 0.1, accepted=False)))]
    assert count_predictions(predictions, corpus_of("angle d'attaque", ["angle d'attaque"])).f1 == 1
    tokenised = corpus_of("angle d'attaque", ["angle d' attaque"], qualifiers=(TOKENISED,))
    assert count_predictions(predictions, tokenised).f1 == 1


def test_span_scores_count_each_outermost_mention():
    corpus = corpus_of("wind farm and wind farm or hub", [], mentions=((0, 9), (14, 23), (27, 30)))
    phrases = (
        Phrase("wind farm", 1, ((0, 9),)),
        Phrase("wind", 1, ((0, 4), (14, 18))),
        Phrase("hub", 0, ((27, 30),), False),
    )
    assert span_scores([Prediction("doc", phrases)], corpus) == pytest.approx(
        {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4}
    )
