import pytest
from hypothesis import given
from hypothesis import strategies as st

from atedata.abbreviations import abbreviations
from atedata.phrases import merged_by_rank, placed
from atedata.segmenting import chunks, raw_document
from atedata.shingles import is_copy
from atedata.variants import Variants


def sentences(text):
    document = raw_document("d", text, "en", "")
    return [" ".join(document.words(sentence)) for sentence in document.sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L'unité d'urgence. COVID-19 (n=3).", ["L' unité d' urgence .", "COVID-19 ( n = 3 ) ."]),
        ("See e.g. E. coli and 1,25-dihydroxyvitamin D", ["See e.g. E . coli and 1,25-dihydroxyvitamin D"]),
        ("A heading\nThe line was\nwrapped.\n\nnext", ["A heading", "The line was wrapped .", "next"]),
        ("C++ or Ca2+, a+b", ["C++ or Ca2+ , a + b"]),
        ("风力。हिन्दी भाषा", ["风 力 。", "हिन्दी भाषा"]),
    ],
)
def test_sentences_and_words(text, expected):
    assert sentences(text) == expected


@given(st.text(st.sampled_from("ab1 .,'-\n\r\té\u0301风(+"), max_size=60), st.integers(1, 9))
def test_no_character_is_lost_or_repeated(text, size):
    document = raw_document("d", text, "en", "")
    runs = chunks(document, size)
    assert "".join(word for run in runs for word in document.words(run)) == "".join(text.split())
    assert all(0 < len(run) <= size for run in runs)
    assert list(document.sentences[1:]) == list(document.sentences)[1:]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("with chronic heart failure (HF), and", [("HF", "heart failure")]),
        ("The LVEF (left ventricular ejection fraction) fell", [("LVEF", "left ventricular ejection fraction")]),
        ("the results (see below) in 2002 (n=3) of Smith (UK)", []),
    ],
)
def test_abbreviations(text, pairs):
    assert list(abbreviations(text)) == pairs


@pytest.mark.parametrize(
    ("lang", "same", "different"),
    [
        ("en", "Arteries=artery analyses=analysis VALVES=valve", "AIDS=aid bearing=bear glass=glas"),
        ("fr", "éoliennes=éolienne chevaux=cheval", "éolienne=éolien"),
        ("nl", "paarden=paard benen=been kleppen=klep", "lager=laag"),
    ],
)
def test_variants(lang, same, different):
    variants = Variants([raw_document("d", f"{same} {different}", lang, "")], lang)
    for pairs, expected in ((same, 1), (different, 2)):
        assert [len({variants.key(word) for word in pair.split("=")}) for pair in pairs.split()] == [expected] * len(
            pairs.split()
        )


def test_chunks_are_merged_by_rank_and_spelled_as_in_the_text():
    merged = merged_by_rank([["hub", "rotor", "Rotors", "sky"], ["rotors", "yaw"]])
    assert merged == pytest.approx({"rotor": 0.75, "hub": 0.5, "yaw": 0.25, "sky": 1 / 6})
    document = raw_document("d", "Rotors have a HUB.", "en", "")
    assert [phrase.text for phrase in placed(document, merged, keep_absent=False)] == ["Rotors", "HUB"]
    assert len(placed(document, merged, keep_absent=True)) == 4


def test_copies():
    text = "one two three four five six seven eight nine ten eleven"
    assert is_copy(text, f"Title. {text.upper()}, and more.")
    assert is_copy("Short one.", "short one")
    assert not is_copy(text, "one two three four five and then something else entirely")
