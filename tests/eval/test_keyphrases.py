import functools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

import atebench
from atedata.keyphrases import Record, keyphrase_corpus
from eval.error_types import GoldPhrases
from eval.keyphrases import Judgement, score_key
from eval.protocols import PROTOCOLS
from support import SHARED, mistake, score, write_records

CORPORA = {"Inspec": "inspec", "SemEval2010": "semeval2010", "nus": "nus"}


def expected():
    path = SHARED / "keyphrase-predictions" / "expected.tsv"
    heading, *rows = [line.split("\t") for line in path.read_text().splitlines()] if path.exists() else [["k"], [""]]
    return [dict(zip(heading, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def authors_files(shared, tmp_path_factory):
    @functools.cache
    def scores(name, protocol):
        path = shared / "keyphrase-predictions" / name
        if path.suffix == ".jsonl":
            return atebench.score(path, CORPORA[path.stem], protocol=protocol)
        lists = [
            [phrase for own in record["predict"].values() for phrase in own] for record in json.loads(path.read_text())
        ]
        predicted = write_records(
            tmp_path_factory.mktemp("srd") / "lists.jsonl", *({"keyphrases": own} for own in lists)
        )
        return atebench.score(predicted, gold=path, protocol=protocol)

    return scores


@pytest.mark.parametrize("row", expected(), ids=lambda row: "-".join(list(row.values())[:5]))
def test_the_authors_scores_are_reproduced(authors_files, row):
    scores = authors_files(row["predictions"], row["protocol"])
    for measure in ("precision", "recall", "f1"):
        key = score_key(row["subset"], measure, row["k"])
        assert scores[f"{row['average']}/{key}"] == pytest.approx(float(row[measure]), abs=1e-5)
        assert scores[key] == scores[f"{PROTOCOLS[row['protocol']].average}/{key}"]


def judged(text, gold, predicted, protocol="standard", prestemmed=False):
    variants = tuple(each if isinstance(each, tuple) else (each,) for each in gold)
    corpus = keyphrase_corpus([Record("0", text, variants)], "a/b", "1", "en", "", prestemmed)
    return Judgement({"0": predicted}, corpus, PROTOCOLS[protocol]).scores([1, 2, 5])


def test_an_inflection_is_a_repeat_except_for_kang_and_shin():
    arguments = "", ["neural network", "other"], ["Neural networks", "neural network"]
    assert judged(*arguments)["recall@5"] == 0.5
    assert judged(*arguments, "kang-shin")["recall@5"] == 1


def test_presence_needs_whole_words_and_ignores_punctuation():
    scores = judged("A network, in C++.", ["networks", "net", "C++", "C"], ["network", "net", "C#"])
    assert (scores["present/recall@M"], scores["absent/recall@M"], scores["absent/precision@M"]) == (0.5, 0.5, 0.5)


def test_any_variant_is_right_once_and_given_stems_are_not_stemmed_again():
    scores = judged("", [("databas", "db"), "agre"], ["databases", "DB", "agreed"], prestemmed=True)
    assert (scores["precision@M"], scores["recall@M"]) == (1, 1)


phrases = st.lists(
    st.lists(st.sampled_from(["net", "nets", "Run", "running", "graph"]), min_size=1, max_size=2).map(" ".join),
    max_size=6,
)


@given(st.lists(st.tuples(phrases, phrases), min_size=1, max_size=4), st.integers(1, 5))
def test_scores_equal_those_of_a_plain_loop(documents, k):
    def distinct(own):
        return list(dict.fromkeys(" ".join(map(PorterStemmer().stem, phrase.split())) for phrase in own))

    records = [Record(str(number), "", tuple((each,) for each in gold)) for number, (gold, _) in enumerate(documents)]
    lists = {str(number): predicted for number, (_, predicted) in enumerate(documents)}
    scores = Judgement(lists, keyphrase_corpus(records, "a/b", "1", "en", ""), PROTOCOLS["standard"]).scores([k])
    counts = [(len({*distinct(gold)} & {*distinct(own)[:k]}), len(distinct(gold))) for gold, own in documents]
    assert scores[f"micro/precision@{k}"] == pytest.approx(sum(right for right, _ in counts) / k / len(counts))
    recalls = [right / gold for right, gold in counts if gold]
    assert scores[f"macro/recall@{k}"] == pytest.approx(sum(recalls) / max(len(recalls), 1))


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [
        ("large wind turbine", "over"),
        ("turbine", "partial"),
        ("turbine wind", "misordered"),
        ("gas turbine", "intersection"),
        ("horse", "unrecognized"),
    ],
)
def test_error_types(phrase, kind):
    assert GoldPhrases([("wind", "turbine")]).error_type(tuple(phrase.split())) == kind


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gold.csv", 'Text,Keyphrases\n"A rotor, a hub.","rotor, yaw drive"\n'),
        ("gold.csv", 'My corpus\n\ntext;keywords\nA rotor, a hub.;"rotor; yaw drive"\n;\n'),
        ("gold.tsv", "text\tkeyphrases\nA rotor, a hub.\t['rotor', 'yaw drive']\n"),
        ("gold.jsonl", '\ufeff{"ID": 0, "Text": "A rotor, a hub.", "keyphrases": ["rotor", "yaw drive"]}\r\n\r\n'),
    ],
)
def test_a_gold_file_of_ones_own(capsys, tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    predicted = write_records(tmp_path / "lists.jsonl", {"id": 0, "keyphrases": ["Rotors", "hub"]})
    scores = score(capsys, predicted, "--gold", tmp_path / name, "-k", 2)
    assert (scores["f1@2"], scores["present/recall@M"], scores["absent/recall@M"]) == (0.5, 1, 0)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"id": 0, "keyphrases": []}], "no line for 499 documents"),
        ([{"id": 500, "keyphrases": []}], "ids that inspec/test lacks"),
        ([{"id": 0, "keyphrases": []}] * 2, "more than once"),
        ([{"id": 0}], "is not like"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(shared, capsys, tmp_path, records, message):
    assert message in mistake(capsys, "score", write_records(tmp_path / "a.jsonl", *records), "--corpus", "inspec")
