from atedata.documents import Annotation, Corpus
from atedata.method import Phrase, Prediction
from eval.analysis import breakdowns, entries_of, error_metrics
from eval.leaks import LeakCheck
from support import document

TEXT = "The wind turbine turns and the wind blows over the hub .\nA horse walks by ."
GOLD = Annotation({"wind turbine": "Specific", "wind": "Common", "hub": "Specific"}, {})
CORPUS = Corpus("a/b", "1", "en", (document(TEXT),), {"ann": GOLD}, "ann")


def test_breakdowns_count_matches_predictions_and_gold():
    phrases = [Phrase(text, 1) for text in ("wind", "Wind turbine", "turbine", "horse")]
    entries = entries_of([Prediction("doc", (*phrases, Phrase("hub", 0.1, accepted=False)))], CORPUS, {"wind"})
    assert breakdowns(entries) == {
        "words": {"1": [1, 3, 2], "2": [1, 1, 1]},
        "label": {"Common": [1, 1, 1], "Specific": [1, 1, 2]},
        "frequency": {"1": [1, 3, 2], "2-4": [1, 1, 1]},
        "training": {"seen": [1, 1, 1], "unseen": [1, 3, 2]},
        "nesting": {"nested": [1, 2, 1], "not nested": [1, 2, 2]},
    }
    assert {name for name, share in error_metrics(entries).items() if share == 0.5} == {
        "errors/partial",
        "errors/unrecognized",
    }


def test_the_leak_check_finds_copied_text_whatever_its_case():
    check = LeakCheck(CORPUS)
    copied = check.shares("train", ["So THE WIND turbine turns, and the wind blows."], ["Hub", "saddle"])
    assert copied == {"leak/train_text": 8 / 15, "leak/train_gold": 1 / 3}
    assert check.shares("train", ["The wind turbine turns."], []) == {"leak/train_text": 0, "leak/train_gold": 0}
