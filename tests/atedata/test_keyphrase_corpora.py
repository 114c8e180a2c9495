import shutil
import tracemalloc

import pytest

from atebench.configuration import build_split, compose_config, corpus_names, corpus_source
from atebench.corpora import named_corpus
from atedata.errors import UserError
from atedata.keyphrases import Shards
from support import write_records

COUNTS = {
    "inspec/train": (1000, 9788),
    "inspec/val": (500, 4575),
    "inspec": (500, 4912),
    "semeval2017": (494, 8543),
    "semeval2010": (100, 1507),
    "duc2001": (307, 2481),
    "nus": (211, 2461),
    "krapivin": (460, 2641),
    "duc2001_full": (308, 2484),
    "semeval2010_full/train": (144, 2266),
    "semeval2010_full": (100, 1466),
    "nus_full": (211, 2326),
    "kp20k/train": (1000, 5354),
    "kp20k/val": (1000, 5202),
    "kp20k": (2000, 10563),
    "kptimes": (300, 1527),
    "stackexchange/val": (2000, 5359),
    "stackexchange": (2000, 5299),
    "openkp": (300, 685),
    "kpbiomed/val": (2000, 10408),
    "kpbiomed": (2000, 10766),
}
SUBSETS = ("kp20k", "kptimes", "stackexchange", "openkp", "kpbiomed")


def split(*overrides):
    return build_split(compose_config(overrides).data)


@pytest.mark.parametrize(("name", "counts"), COUNTS.items())
def test_counts_are_the_published_ones_and_a_subset_says_so(shared, name, counts):
    corpus = named_corpus(name)
    assert (len(corpus.documents), sum(map(len, corpus.annotation.lists.values()))) == counts
    assert sum(bool(document.text) for document in corpus.documents) > 0.99 * counts[0]
    assert bool(corpus.qualifiers) == name.startswith(SUBSETS)


@pytest.mark.parametrize("name", corpus_names())
def test_every_corpus_is_declared_in_full(name):
    source = corpus_source(name)
    assert source.name == name
    assert all([source.version, source.licence, source.citation])


def test_a_changed_file_is_refused(shared, empty_cache, tmp_path, monkeypatch):
    path = "kangnlp__Zero-shot-KPE-with-LLMs/data/processed/SemEval2010_MAX512.jsonl"
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_bytes((shared / "corpora" / path).read_bytes().replace(b"grid", b"grit"))
    monkeypatch.setenv("ATEBENCH_MIRROR", str(tmp_path))
    with pytest.raises(UserError, match="not those of semeval2010"):
        named_corpus("semeval2010")


@pytest.mark.parametrize(
    ("overrides", "train", "val", "scored"),
    [
        ("data=inspec", "inspec/train", "inspec/val", "inspec/test"),
        ("data=inspec data.test=none", "inspec/train", "inspec/val", "inspec/val"),
        ("data=duc2001", "kp20k/train", "kp20k/val", "duc2001/test"),
        ("data=duc2001 data.train=inspec", "inspec/train", "inspec/val", "duc2001/test"),
        ("data=stackexchange", "kp20k/train", "stackexchange/val", "stackexchange/test"),
        ("data=semeval2010_full", "semeval2010_full/train", "semeval2010_full/train", "semeval2010_full/test"),
    ],
)
def test_what_trains_and_validates(shared, overrides, train, val, scored):
    own = split(*overrides.split())
    assert [corpus.name for corpus in (*own.train, *own.val, own.scored)] == [train, val, scored]
    assert not {each.text for each in own.train[0].documents} & {each.text for each in own.val[0].documents}
    assert own.val_is_target == (val.partition("/")[0] == scored.partition("/")[0])


@pytest.fixture
def hub_files(tmp_path, monkeypatch, empty_cache):
    monkeypatch.setenv("ATEBENCH_MIRROR", str(tmp_path))

    def write(repository, name, *records):
        (tmp_path / repository).mkdir(exist_ok=True)
        return write_records(tmp_path / repository / name, *records)

    return write


@pytest.mark.parametrize(
    ("name", "repository", "file", "record", "gold"),
    [
        (
            "kp20k",
            "memray__kp20k",
            "test.json",
            {"title": "T", "abstract": "A.", "keywords": "x;y z"},
            (("x",), ("y z",)),
        ),
        (
            "kptimes",
            "memray__kptimes",
            "test.json",
            {"title": "T", "abstract": "A.", "keyword": "x,y;z"},
            (("x", "y"), ("z",)),
        ),
        (
            "stackexchange",
            "memray__stackexchange",
            "test.json",
            {"title": "T", "question": "A.", "tags": "x"},
            (("x",),),
        ),
        ("openkp", "memray__openkp", "test.json", {"url": "u", "text": "T\nA.", "KeyPhrases": ["x"]}, (("x",),)),
        (
            "kpbiomed",
            "taln-ls2n__kpbiomed",
            "test.jsonl",
            {"id": 7, "title": "T", "abstract": "A.", "keyphrases": ["x"]},
            (("x",),),
        ),
    ],
)
def test_the_hubs_layouts(hub_files, name, repository, file, record, gold):
    hub_files(repository, file, record)
    corpus = named_corpus(f"{name}_complete")
    assert ([each.text for each in corpus.documents], [*corpus.annotation.lists.values()]) == (["T\nA."], [gold])


def test_the_layout_of_token_lists(shared, hub_files):
    path = hub_files("memray__kp20k", "test.json")
    shutil.copy(shared / "corpora/Deep-Learning-for-Keyphrase__transformerkp/tests/resources/data/test.json", path)
    corpus = named_corpus("kp20k_complete")
    assert sum(map(len, corpus.annotation.lists.values())) == 68
    assert not any("-LRB-" in document.text for document in corpus.documents)


def test_a_complete_training_set_stays_on_disk(hub_files):
    records = [{"title": f"Paper {number}", "abstract": "word " * 200, "keywords": "word"} for number in range(30_000)]
    size = hub_files("memray__kp20k", "train.json", *records).stat().st_size
    for name in ("valid.json", "test.json"):
        hub_files("memray__kp20k", name, records[0])
    train = split("data=kp20k_complete").train
    tracemalloc.start()
    try:
        count = sum(len(shard.documents) for shard in train)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (isinstance(train, Shards), count, train[-1].documents[-1].id) == (True, 30_000, "29999")
    assert peak < size / 3
