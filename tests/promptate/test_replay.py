import functools
import shutil
from pathlib import Path

import pytest

from atebench.configuration import build, compose_config
from atedata.method import Task
from eval.terms import count_predictions
from support import expected_rows, mistake, run

REPLAY = ["method=promptate", "llm=replay", "data=acter"]


@pytest.fixture(scope="module")
def load(acter):
    return functools.cache(acter.load)


@pytest.mark.parametrize("row", expected_rows("replies"), ids=lambda row: row["file"])
def test_recordings_reach_their_grounded_scores(shared, load, sample, row):
    _, lang, gold, form = row["file"].removesuffix(".jsonl.gz").rsplit(".", 3)
    method = build(
        compose_config([*REPLAY, f"method.format={form}", f"llm.path={shared}/replies/{row['file']}"]).method
    )
    method.fit(Task([sample.load("en", "bees", gold)], [], [], lang, gold, Path()))
    corpus = load(lang, "htfl", gold)
    f1 = 100 * count_predictions(method.extract(corpus.documents), corpus).f1
    assert f1 >= float(row["grounded_f1"]) - (1 if form == "iob" else 0.3)
    assert method.account().metrics["malformed/empty"] == int(row["empty"])


def test_a_replayed_run_says_so_and_leaves_the_cache_alone(shared, empty_cache, tmp_path):
    path = shared / "replies" / "gpt-3.5-turbo.en.ann.list.jsonl.gz"
    metrics = run(tmp_path / "runs", *REPLAY, f"llm.path={path}", "data.limit=3").metrics()
    assert (metrics["provenance"], metrics["model"]) == ("replayed", "gpt-3.5-turbo")
    assert "demonstrations are test sentences" in metrics["notes"][0]
    assert "subset:first-3-of-190-documents" in metrics["signature"]
    assert not (empty_cache / "replies").exists()


@pytest.mark.parametrize(
    ("name", "override", "message"),
    [
        ("m.en.ann.list.jsonl.gz", "data.gold=nes", "recorded with gold ann"),
        ("m.en.ann.list.jsonl.gz", "method.format=iob", "recorded with format list"),
        ("renamed.jsonl.gz", "method.format=iob", "not in the iob format"),
        ("renamed.jsonl.gz", "data.test=none", "no reply to occurrence 1"),
        ("not-text.jsonl", "seed=1", "not JSON Lines"),
    ],
)
def test_a_recording_that_does_not_fit_is_refused(shared, capsys, tmp_path, name, override, message):
    shutil.copy(shared / "replies" / "gpt-3.5-turbo.en.ann.list.jsonl.gz", tmp_path / name)
    settings = [f"llm.path={tmp_path / name}", "data.limit=3", f"runs_dir={tmp_path}", "wandb.mode=disabled"]
    assert message in mistake(capsys, "run", *REPLAY, *settings, override)
