import random

from hypothesis import given
from hypothesis import strategies as st

from atemodels.batching import batches_by_length
from atemodels.windows import make_windows
from support import document


def by_character(words, **_):
    return {"input_ids": [[ord(character) for character in word.strip()] for word in words]}


@given(
    st.lists(st.lists(st.integers(1, 30), min_size=1, max_size=40), max_size=4),
    st.integers(16, 64),
    st.integers(1, 7),
    st.integers(0, 80),
)
def test_every_span_is_scored_exactly_once(sizes, capacity, reach, context):
    doc = document("\n".join(" ".join("w" * size for size in sentence) for sentence in sizes))
    windows = make_windows([doc, doc], by_character, capacity, reach, context)
    assert all(window.size <= capacity for window in windows)
    scored = [
        window.place(first, length)
        for window in windows
        for first, room in enumerate(window.room)
        for length in range(1, min(room, reach) + 1)
    ]
    assert scored == [
        (index, words[first][0], words[first + length - 1][1], length)
        for index in range(2)
        for words in doc.sentences
        for first in range(len(words))
        for length in range(1, min(reach, len(words) - first) + 1)
    ]


@given(st.lists(st.integers(1, 50)), st.integers(1, 200), st.integers(1, 9))
def test_batches_hold_every_row_once_within_their_limits(lengths, max_tokens, max_rows):
    batches = batches_by_length(lengths, max_tokens, max_rows, random.Random(0))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) <= max_rows
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= max_tokens
