import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from atebench.cli import main
from atebench.configuration import CONF_DIR, build, compose_config
from atebench.overrides import job_overrides
from atebench.runfolder import RunFolder, find_runs
from atedata.errors import UserError
from atedata.method import Method
from support import mistake, predictions, run, score


@pytest.mark.parametrize("method", ["iobate", "iobate_paper", "templateate"])
def test_a_seed_repeats_and_a_moved_model_reloads(tiny, tmp_path, sample, capsys, method):
    first, again, other = (run(tmp_path / name, *tiny(method), f"seed={name[0]}") for name in ("0", "0-again", "1"))
    assert predictions(first) == predictions(again) != predictions(other)
    assert first.path.name == again.path.name != other.path.name

    moved = RunFolder(first.path.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "0")
    assert moved.load_method().extract(sample.load("en", "volc", "ann").documents) == predictions(moved)
    metrics = moved.metrics()
    for name in ("terms.tsv", "predictions.jsonl"):
        rescored = score(capsys, moved.path / name, "--corpus", "sample/en/volc/ann")
        assert rescored == {key: metrics[key] for key in rescored}
    assert moved.predictions_file(validation=True).exists()
    assert moved.config().versions.torch == torch.__version__


def test_the_papers_template_recipe_trains(tiny, tmp_path):
    metrics = run(tmp_path, *tiny("templateate_paper"), "trainer.max_epochs=1", "data.test=none").metrics()
    assert (metrics["threshold"], metrics["f1"]) == (0.5, metrics["val/f1"])


def test_mbart_runs_end_to_end(tiny, tiny_model, tmp_path):
    folder = run(
        tmp_path,
        *tiny("templateate"),
        f"method.model={tiny_model('mbart')}",
        "trainer.max_epochs=1",
        "method.ranker.max_words=1",
        "method.ranker.screen=0",
    )
    assert folder.load_method().account().model == str(tiny_model("mbart"))
    assert folder.metrics()["complete"]


def test_one_model_serves_both_gold_lists_and_finished_runs_are_skipped(tiny, tmp_path):
    settings = tiny("iobate")
    ann, nes = run(tmp_path, *settings), run(tmp_path, *settings, "data.gold=nes")
    assert len(list(tmp_path.glob(".models/*/network"))) == 1
    assert ann.metrics()["signature"] != nes.metrics()["signature"]
    before = ann.metrics()
    assert main(["run", f"runs_dir={tmp_path}", *settings]) == 0
    assert ann.metrics() == before


def test_training_stops_early_and_keeps_the_best_epoch(tiny, tmp_path, monkeypatch):
    from atemodels import training

    scores, weights, train = iter([0.0, 0.0, 0.0, 0.4, 0.3, 0.2, 0.9]), [], training.train

    def scripted(lesson, *settings):
        def judge(number):
            lesson.validate(number)
            weights.append(lesson.network.heads["iob"].weight.detach().clone())
            return next(scores)

        return train(replace(lesson, validate=judge), *settings)

    monkeypatch.setattr(training, "train", scripted)
    folder = run(tmp_path, *tiny("iobate"), "trainer.max_epochs=9", "method.recipe.patience=2", "data.test=none")
    assert (folder.metrics()["validations"], folder.metrics()["best_validation"]) == (6, 4)
    saved = load_file(folder.model_dir / "network" / "heads.safetensors")["iob.weight"]
    assert [torch.equal(saved, weight) for weight in weights] == [False, False, False, True, False, False]


def test_a_sweep_logs_one_offline_wandb_run_per_job_without_a_login(tiny, tmp_path, monkeypatch):
    monkeypatch.delenv("WANDB_MODE")
    monkeypatch.setenv("NETRC", str(tmp_path / "no-netrc"))
    monkeypatch.setenv("WANDB_CONFIG_DIR", str(tmp_path))
    # Should the fallback fail, the client must have nowhere to go.
    monkeypatch.setenv("WANDB_BASE_URL", "http://127.0.0.1:9")
    sweep = ["run", "-m", *tiny("iobate"), "seed=0,1", "trainer.log_every_n_steps=1"]
    subprocess.run([sys.executable, "-m", "atebench", *sweep], cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    runs = find_runs([tmp_path / "runs"])
    assert sorted(folder.metrics()["seed"] for folder in runs) == [0, 1]
    for folder in runs:
        (logged,) = folder.path.glob("wandb/offline-run-*")
        command = [sys.executable, "-m", "wandb", "leet", "summary", str(logged)]
        record = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        assert record["config"]["seed"] == folder.metrics()["seed"]
        assert record["summary"]["f1"] == folder.metrics()["f1"]
        assert "train/loss" in json.dumps(record["summary"])
        assert record["config"]["run"]["signature"] == folder.metrics()["signature"]
        assert {path.name.partition("_")[0] for path in logged.rglob("*.table.json")} == {"predictions", "errors"}
    (table,) = tmp_path.glob("runs/summaries/wandb/offline-run-*/**/comparison*.table.json")
    (row,) = json.loads(table.read_text())["data"]
    assert "Mean over seeds 0, 1" in row[-1]
    assert [path.name for path in tmp_path.iterdir() if path.name in ("multirun", "outputs", "wandb")] == []


def test_an_ensemble_reuses_its_members_and_stands_alone(tiny, server, tmp_path, sample):
    tagger = run(tmp_path / "runs", *tiny("iobate"))
    before = tagger.metrics()
    members = json.dumps([" ".join(tiny("iobate")), " ".join(server.overrides)], separators=(",", ":"))
    assert main(["run", f"runs_dir={tmp_path / 'runs'}", "method=ensemble", f"method.members={members}"]) == 0
    by_name = {
        (run.metrics()["method"], "test:en/volc" in run.metrics()["signature"]): run for run in find_runs([tmp_path])
    }
    assert by_name.keys() == {("iobate", True), ("promptate-list", True), ("promptate-list", False), ("ensemble", True)}
    assert tagger.metrics() == before
    ensemble = by_name["ensemble", True]
    assert ensemble.metrics()["val/f1"] >= by_name["promptate-list", False].metrics()["f1"] > 0

    moved = RunFolder(ensemble.path.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "runs")
    assert moved.load_method().extract(sample.load("en", "volc", "ann").documents) == predictions(moved)


def test_no_member_of_an_ensemble_is_shown_the_test_domain(server, tmp_path):
    members = json.dumps(["method=cvalue", " ".join(server.overrides)], separators=(",", ":"))
    assert (
        main(
            [
                "run",
                f"runs_dir={tmp_path}",
                "wandb.mode=disabled",
                "data.test=bees",
                "method=ensemble",
                f"method.members={members}",
            ]
        )
        == 0
    )
    assert {name for folder in find_runs([tmp_path]) for name in folder.metrics()["trained_on"]} == {
        "sample/en/bread",
        "sample/en/volc",
    }


def test_a_stored_run_cannot_run_code(server, tmp_path):
    folder = run(tmp_path, *server.overrides, "data.limit=1")
    folder.write_config({"method": {"_target_": "os.mkdir", "path": str(tmp_path / "made")}})
    with pytest.raises(UserError, match=r"cannot build os\.mkdir"):
        folder.load_method()


def test_real_xlm_r_learns_the_sample(tmp_path):
    settings = ["method.model=FacebookAI/xlm-roberta-base", "method.tagger.layers=4", "method.tagger.frozen_layers=1"]
    assert run(tmp_path, *settings, "method.recipe.batch_tokens=128").metrics()["f1"] > 0.45


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("method=nothing", "Could not find 'method/nothing'"),
        ("data.langs=fr", "Could not override 'data.langs'"),
        ("data.lang=é", "é"),
        ("data.lang=en,fr", "--multirun"),
        ("data.test=sail", "both the validation and the test domain"),
        ("seed=-1", "seed is -1"),
        ("method.tagger.decoder=best", "choose from argmax"),
        ("+method.colour=red", "colour"),
        ("method.model=/no/such/folder", "cannot load the model"),
        ("method=promptate llm=openai", "llm.model"),
        ("experiment=demo job=other", "choose from iobate"),
    ],
)
def test_mistakes_end_in_one_line(capsys, tmp_path, override, message):
    assert message in mistake(capsys, "run", f"runs_dir={tmp_path}", *override.split())


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONF_DIR / "method").glob("*.yaml")))
def test_every_method_builds(name):
    assert isinstance(build(compose_config([f"method={name}"]).method), Method)


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONF_DIR / "experiment").glob("*.yaml")))
def test_every_job_of_every_experiment_builds(shared, name):
    experiment, users = compose_config([f"experiment={name}"]), [f"experiment={name}"]
    if "recordings" in experiment.keys():  # noqa: SIM118
        users.append(f"recordings={shared / 'replies'}")
    assert experiment.jobs
    for job in experiment.jobs:
        config = compose_config(job_overrides(experiment, job, users))
        assert isinstance(build(config.method), Method)
