import unicodedata

import pytest

from atebench.configuration import build_split, compose_config
from atebench.overrides import quoted
from atedata.errors import UserError
from atedata.examples import labelled_sentences
from atedata.tags import tags_from_ranges
from support import run, write_records


def split(path, *overrides):
    return build_split(compose_config(["data=custom", quoted("data.path", path), "data.lang=en", *overrides]).data)


def texts(*corpora):
    return {document.text for corpus in corpora for document in corpus.documents}


@pytest.fixture
def own(tmp_path, sample):
    """The sample as a user would have it: a folder of texts for each domain, and one glossary."""
    terms = {"café"}
    for domain in sample.domains:
        corpus = sample.load("en", domain, "ann")
        (tmp_path / "my texts, é" / domain).mkdir(parents=True)
        terms |= corpus.annotation.terms.keys()
        for document in corpus.documents:
            (tmp_path / "my texts, é" / domain / f"{document.id}.txt").write_text(
                document.text + " A café.", encoding="utf-8"
            )
    (tmp_path / "glossary.txt").write_text("\n".join(sorted(terms)), encoding="utf-8")
    return tmp_path / "my texts, é", tmp_path / "glossary.txt"


def test_folders_are_domains_and_known_terms_are_no_discoveries(own, tmp_path):
    path, glossary = own
    whole = split(path, f"data.glossary={glossary}")
    assert [corpus.name.rpartition("/")[2] for corpus in (*whole.train, *whole.val, whole.scored)] == [
        "bees",
        "bread",
        "sail",
        "volc",
    ]
    assert "café" in whole.scored.unscored_terms & whole.scored.annotation.terms.keys()
    settings = ["data=custom", f"data.path={path}", f"data.glossary={glossary}", "method=cvalue"]
    new, every = (run(tmp_path / "runs", *settings, f"data.discoveries={only}").metrics() for only in ("true", "false"))
    assert new["gold"] < every["gold"]
    assert (new["leak/train_gold"], every["leak/train_gold"] > 0) == (0, True)
    assert "lower bound" in new["notes"][0]


def test_a_glossary_as_excel_saves_it_is_the_same_corpus(own, tmp_path):
    path, glossary = own
    rows = "".join(
        f"{unicodedata.normalize('NFD', term.upper())};x\r\n;\r\n" for term in glossary.read_text("utf-8").splitlines()
    )
    (tmp_path / "saved.csv").write_text(f"My glossary;\r\nTerm;Note\r\n{rows}", encoding="utf-16")
    clean, saved = (split(path, f"data.glossary={file}").scored for file in (glossary, tmp_path / "saved.csv"))
    assert clean.annotation.terms.keys() ^ saved.annotation.terms.keys() == set()


def test_changed_data_is_a_new_run_and_own_text_stays_out_of_wandb(own, tmp_path):
    path, glossary = own
    settings = ["data=custom", f"data.path={path}", f"data.glossary={glossary}", "method=cvalue", "wandb.mode=offline"]
    first = run(tmp_path / "runs", *settings)
    assert not [file for file in (first.path / "wandb").rglob("*") if file.is_file() and b"magma" in file.read_bytes()]
    (path / "volc" / "new.txt").write_text("More magma.")
    second = run(tmp_path / "runs", *settings, "wandb.upload_text=true")
    assert first != second
    assert any("magma" in file.read_text() for file in second.path.rglob("*.table.json"))


@pytest.mark.parametrize("target", ["volc", "volc/volc_en_1.txt"])
def test_a_single_domain_is_split_by_document(own, target):
    path, glossary = own
    parts = split(path / target, f"data.glossary={glossary}")
    train, val, test = texts(*parts.train), texts(*parts.val), texts(parts.scored)
    assert all([train, val, test])
    assert len(train | val | test) == len(train) + len(val) + len(test)
    labelled = " ".join(train).lower()
    assert all(term in labelled for term in parts.train[0].annotation.terms)


def test_a_tagger_trains_on_the_sample_and_is_tested_on_ones_own_texts(own, tiny, tmp_path):
    path, glossary = own
    metrics = run(
        tmp_path / "runs",
        *tiny("iobate"),
        "data=custom",
        f"data.path={path / 'volc'}",
        f"data.glossary={glossary}",
        "data.train=sample",
    ).metrics()
    assert len(metrics["trained_on"]) == 4
    assert "of the test text is also in the training data" in " ".join(metrics["notes"])


@pytest.mark.parametrize("line", ["{word}\t{tag}", "{word} NN {tag}-TERM", "{number}\t{word}\t_\t{tag}"])
def test_conll_files(tmp_path, sample, line):
    for name, domain in {"train": "bees", "dev": "sail", "test": "volc"}.items():
        blocks = []
        for example in labelled_sentences(sample.load("en", domain, "ann")):
            tagged = enumerate(
                zip(example.words, tags_from_ranges(example.mentions, len(example.words)), strict=True), start=1
            )
            blocks.append(
                "\r\n".join(
                    line.format(number=n, word=word, tag=tag).replace("O-TERM", "O") for n, (word, tag) in tagged
                )
            )
        (tmp_path / f"{name}.conll").write_text("-DOCSTART- O\n\n" + "\r\n\r\n".join(blocks), encoding="utf-8-sig")
    parts, volcanoes = split(tmp_path), sample.load("en", "volc", "ann")
    assert [corpus.name.rpartition("/")[2] for corpus in (*parts.train, *parts.val)] == ["train", "dev"]
    marked = {each.text[a:b].lower() for each in volcanoes.documents for a, b in volcanoes.annotation.mentions[each.id]}
    assert parts.scored.annotation.terms.keys() == marked


def test_keyphrase_records(tmp_path):
    records = ({"text": f"Note {number} on a rotor blade.", "keyphrases": ["rotor blade"]} for number in range(8))
    path = write_records(tmp_path / "own.jsonl", *records)
    metrics = run(tmp_path / "runs", "data=custom", f"data.path={path}", "method=textrank").metrics()
    assert (metrics["recall@5"], metrics["protocol"]) == (1, "standard")


def test_mistakes_name_their_cause(own, tmp_path):
    path, glossary = own
    with pytest.raises(UserError, match=r"set data\.glossary"):
        split(path)
    (tmp_path / "other.txt").write_text("unicorn")
    with pytest.raises(UserError, match="no term is labelled or found"):
        split(path, f"data.glossary={tmp_path / 'other.txt'}")
    (path / "bees" / "broken.pdf").write_text("x")
    with pytest.raises(UserError, match=r"broken\.pdf is damaged"):
        split(path, f"data.glossary={glossary}")
