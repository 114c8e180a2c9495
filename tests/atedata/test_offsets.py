import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from atedata.documents import term_key
from atedata.matching import LooseText, TermMatcher
from atedata.tags import ranges_from_tags, ranges_of, span_of, tags_from_ranges
from support import document

TAGS = st.lists(st.sampled_from("BIO"), max_size=20)
WORDS = st.lists(st.sampled_from(["a", "A", "b", "é", "d'", "x-y", ",", "İ"]), min_size=1, max_size=12)


@given(TAGS)
def test_tags_are_read_as_seqeval_reads_them(tags):
    ranges = ranges_from_tags(tags)
    assert ranges == [(first, last + 1) for _, first, last in get_entities(tags)]
    assert ranges_from_tags(tags_from_ranges(ranges, len(tags))) == ranges


def test_the_longest_of_overlapping_ranges_is_tagged():
    assert tags_from_ranges([(0, 2), (1, 4), (2, 3), (4, 5)], 6) == list("OBIIBO")


@given(WORDS, st.data())
def test_ranges_and_spans_convert_both_ways(words, data):
    (sentence,) = document("  ".join(words)).sentences
    first = data.draw(st.integers(0, len(sentence) - 1))
    word_range = (first, data.draw(st.integers(first + 1, len(sentence))))
    assert ranges_of(sentence, [span_of(sentence, word_range)]) == [word_range]


@given(WORDS, st.lists(WORDS.map(lambda words: term_key(" ".join(words[:3])))))
def test_the_matcher_finds_what_trying_every_span_finds(words, terms):
    doc = document(" ".join(words))
    (sentence,) = doc.sentences
    ranges = [(first, stop) for first in range(len(sentence)) for stop in range(first + 1, len(sentence) + 1)]
    keyed = [(term_key(doc.text[slice(*span_of(sentence, words))]), words) for words in ranges]
    assert list(TermMatcher(terms).find(doc.text, sentence)) == [pair for pair in keyed if pair[0] in terms]


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("L’ ANGLE d' attaque", ["l'angle  d'attaque"]),
        ("pitch - control", ["Pitch-control"]),
        ("pitch", ["Pitch", "pitch"]),
        ("e\u0301olienne", ["éolienne"]),
        ("angl", []),
        ("", []),
    ],
)
def test_loose_matching(phrase, found):
    text = "Pitch-control: l'angle  d'attaque, pitches, pitch, éolienne"
    assert [text[start:end] for start, end in LooseText(text).find(phrase)] == found
