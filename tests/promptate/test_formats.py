import pytest
from hypothesis import given
from hypothesis import strategies as st

from atedata.tags import ranges_from_tags
from promptate.answers import isolate_answer
from promptate.formats import FORMATS, Flaw

WORD = st.sampled_from(["rotor", "d'", "1,25", ",", "[", "]", '"', "é", "I", "\\", "wind-farm"])
NOISE = st.lists(st.sampled_from([*"[]'\",\n:-BIO \\", "@@", "##", "a", "Output:", "Sentence:", "[INST", "```"]))


@given(st.lists(st.tuples(WORD, st.sampled_from("BIO")), min_size=1))
def test_each_format_reads_what_it_writes(tagged):
    words, mentions = [word for word, _ in tagged], ranges_from_tags(tag for _, tag in tagged)
    read = {name: form.read(form.write(words, mentions), words) for name, form in FORMATS.items()}
    phrases = [" ".join(words[first:stop]) for first, stop in mentions]
    assert read["iob"].ranges == mentions
    assert read["markup"].phrases == phrases
    assert set(read["list"].phrases) == set(phrases)
    assert not any(reading.flaws for reading in read.values())


@given(NOISE.map("".join))
def test_any_reply_is_read_without_inventing_text(reply):
    answer, _ = isolate_answer(reply, "a a")
    assert answer in reply
    for form in FORMATS.values():
        reading = form.read(answer, ["a", "a"])
        assert all(0 <= first < stop <= 2 for first, stop in reading.ranges)
        assert all(set(phrase) <= set(reply) for phrase in reading.phrases)


@pytest.mark.parametrize(
    ("form", "answer", "phrases", "flaws"),
    [
        ("list", "['angle d'attaque', 'hub']", ["angle d'attaque", "hub"], []),
        ("list", "['l\\'axe', \"a, b\"]", ["l'axe", "a, b"], []),
        ("list", 'Here you are:\n```json\n[\n "hub",\n "yaw"\n]\n```', ["hub", "yaw"], []),
        ("list", "[hub, 1,25-diol]", ["hub", "1,25-diol"], [Flaw.LOOSE_LIST]),
        ("list", '["hub", "yaw dri', ["hub"], [Flaw.UNFINISHED_LIST]),
        ("list", "The terms are:\n1. hub\n2. **yaw drive**", ["hub", "yaw drive"], [Flaw.LOOSE_LIST]),
        ("list", "Terms: hub, yaw drive.", ["hub", "yaw drive"], [Flaw.LOOSE_LIST]),
        ("list", "No terms found.", [], [Flaw.LOOSE_LIST]),
        ("list", "I am sorry but I cannot help you with this kind of request", [], [Flaw.UNREADABLE]),
        ("markup", "the @@hub@@ and @@yaw drive##", ["hub", "yaw drive"], []),
        ("markup", "the @@hub and @@yaw## drive##", ["yaw"], [Flaw.UNMATCHED_MARKER]),
        ("markup", "Sorry.", [], [Flaw.UNREADABLE]),
    ],
)
def test_what_models_write(form, answer, phrases, flaws):
    reading = FORMATS[form].read(answer, ["the", "hub", "and", "yaw", "drive"])
    assert (reading.phrases, reading.flaws) == (phrases, set(flaws))


@pytest.mark.parametrize(
    ("answer", "ranges", "flaws"),
    [
        ("'O B I'", [(1, 3)], []),
        ('["B-TERM", "O", "B-TERM"]', [(0, 1), (2, 3)], []),
        ("I think it is: O O B I O", [(2, 3)], [Flaw.WRONG_LENGTH]),
        ("I found no terms.", [], [Flaw.UNREADABLE]),
    ],
)
def test_labels_that_models_write(answer, ranges, flaws):
    reading = FORMATS["iob"].read(answer, ["the", "yaw", "drive"])
    assert (reading.ranges, reading.flaws) == (ranges, set(flaws))


@pytest.mark.parametrize(
    ("reply", "has_more"),
    [
        ("Output: [hub]", False),
        ("<think>Output: [sky]</think>\n[hub]", False),
        ("[hub]\n\nNote: I left out [sky].", True),
        ("Output: [hub]     [INST] Sentence: ```Blue sky``` Output: [sky]", True),
        ("[hub]\n\nSentence: Blue sky\nDomain: x\nOutput: [sky]", True),
        ("Sentence: Blue sky\nOutput: [sky]\n\nSentence: The hub turns.\nDomain: x\nOutput: [hub]", True),
    ],
)
def test_the_answer_is_the_one_for_the_sentence_asked(reply, has_more):
    assert isolate_answer(reply, "The hub turns .") == ("[hub]", has_more)


def test_a_sentence_may_look_like_the_dialogue():
    answer = "Power output: @@rotor## . Output: 5 @@kW##"
    assert isolate_answer(f"Output: {answer}", "Power output : rotor . Output : 5 kW") == (answer, False)
    assert isolate_answer("Sentence: @@prison##", "Sentence : prison") == ("Sentence: @@prison##", False)
