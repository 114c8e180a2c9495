import json
import shutil

import pytest

from atebench.corpora import named_corpus
from atebench.runfolder import RunFolder
from atedata.keyphrases import Record, keyphrase_corpus
from support import accepted, predictions, run, score, write_records
from templateate.generator import Generator

INSPEC = ["data=inspec", "data.train_limit=12", "data.val_limit=4", "data.limit=3"]


@pytest.mark.parametrize("method", ["iobate", "templateate", "keybart"])
def test_trained_methods_run_on_keyphrases_and_reload(shared, tiny, tmp_path, capsys, method):
    own = ["method.train=true", "method.beams=2", "method.max_tokens=6"] * (method == "keybart")
    folder = run(tmp_path / "runs", *tiny(method), *INSPEC, *own, "trainer.max_epochs=1")
    moved = RunFolder(folder.path.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "runs")
    assert moved.load_method().extract(named_corpus("inspec").documents[:3]) == predictions(moved)
    metrics, rescored = moved.metrics(), score(capsys, moved.predictions_file(), "--corpus", "inspec", "--limit", 3)
    assert rescored == {key: metrics[key] for key in rescored}
    assert (metrics["supervised"], metrics["task"]) == (True, "keyphrases")


def test_an_ensemble_of_rankers(shared, tmp_path):
    members = json.dumps(["method=singlerank", "method=cvalue"], separators=(",", ":"))
    assert run(tmp_path, "method=singlerank", *INSPEC).metrics()["f1@M"] > 0
    run(tmp_path, "method=cvalue", *INSPEC)
    for member in ("singlerank", "cvalue"):
        run(tmp_path, f"method={member}", *INSPEC[:3], "data.test=none")
    assert run(tmp_path, "method=ensemble", f"method.members={members}", *INSPEC).metrics()["f1@M"] > 0


def test_a_chunks_target_is_its_own_phrases_in_order(tiny_model):
    text = "The rotor and the hub. " + "More words follow here. " * 4 + "At last the yaw drive."
    gold = tuple((phrase,) for phrase in ("yaw drives", "wind power", "hub", "rotor"))
    generator = Generator(tiny_model("bart"), source_tokens=24)
    rows = generator.rows(keyphrase_corpus([Record("0", text, gold)], "a/b", "1", "en", ""))
    assert [generator.tokenizer.decode(row["target"], skip_special_tokens=True) for row in rows] == [
        "rotor;hub;wind power",
        "yaw drives",
    ]


def test_a_generator_learns_its_training_set(tiny_model, tmp_path):
    records = ({"text": f"Report {number} on a rotor.", "keyphrases": ["rotor", "wind power"]} for number in range(12))
    data = ["data=custom", f"data.path={write_records(tmp_path / 'own.jsonl', *records)}", "data.lang=en"]
    model = ["method=keybart", "method.model=facebook/bart-base", "method.train=true", "method.beams=2"]
    folder = run(
        tmp_path / "runs",
        *data,
        *model,
        "+method.recipe.least_steps=12",
        "trainer.max_epochs=1",
        "method.recipe.learning_rate=2e-4",
    )
    assert accepted(folder) == [["rotor", "wind power"]] * 3
    assert folder.metrics()["absent/recall@M"] == 1
