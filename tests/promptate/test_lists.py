import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from promptate.formats import Flaw
from promptate.keyphrases.lists import read_json, read_list

EXPECTED = ["wind turbine", "1,25-dihydroxyvitamin D", "yaw"]


@pytest.mark.parametrize(
    "layout",
    [
        "{}, {}, {}",
        "{}, {}, and {}.",
        "Keyphrases: {} ; {} ; {}.",
        "Sure! Here are the keywords:\n\n1. {}\n2. **{}**: a hormone\n3) {} - a movement\n\nLet me know if that helps.",
        "- {}\r\n- {}\r\n- {}",
        "1. {} 2. {} 3. {}",
        "{}\n{}\n{}\n\nThese describe the text.",
        "Present keyphrases: {}, {}\nAbsent keyphrases: {}",
        '<think>a, b</think>["{}", "{}", "{}"]',
        '```json\n{{"present": ["{}", "{}"], "absent": ["{}"]}}\n```',
    ],
)
def test_layouts(layout):
    assert read_list(layout.format(*EXPECTED)).phrases == EXPECTED


def test_what_is_no_list():
    assert read_list("wind turbine; rotor bl", cut_off=True).phrases == ["wind turbine"]
    assert read_list("Keyphrases: None").phrases == []
    assert read_list("I am sorry but I am not able to find anything of that kind in this text.").flaws == {
        Flaw.UNREADABLE
    }


@pytest.mark.parametrize(
    ("reply", "phrases", "flaws"),
    [
        ('Here: {"b": ["x"], "a": ["y"]} Done.', ["x", "y"], set()),
        ('{"keyphrases": {"present": ["x"], "absent": []}}', ["x"], set()),
        ('{"present": ["x", "y"], "absent": ["z', ["x", "y"], {Flaw.UNFINISHED_LIST}),
        ('{"present": 3}', [], {Flaw.UNREADABLE}),
        ("no idea", [], {Flaw.UNREADABLE}),
    ],
)
def test_json(reply, phrases, flaws):
    assert vars(read_json(reply)) == {"ranges": [], "phrases": phrases, "flaws": flaws}


@given(st.text(st.sampled_from('{}[]",;:\\\n -1.aé'), max_size=40))
def test_any_reply_can_be_read(reply):
    assert all(phrase == phrase.strip() != "" for read in (read_list, read_json) for phrase in read(reply).phrases)


@given(st.lists(st.from_regex(r"[b-mé]{2,6}( [b-mé]{2,6})?", fullmatch=True), max_size=5), st.integers(0, 80))
def test_a_cut_answer_gives_only_whole_phrases(phrases, length):
    read = read_json(json.dumps({"present": phrases})[:length]).phrases
    assert read == phrases[: len(read)]
