import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from safetensors.torch import load_file

import atebench
from atebench.cli import main
from atebench.configuration import compose_config
from atebench.overrides import quoted
from atebench.runfolder import find_runs
from atebench.workspace import comparison_workspace
from fake_server import error, long_words
from support import accepted, mistake, predictions, run

SENTENCES = 35
PRICES = ["llm.input_price=10", "llm.output_price=30"]


def command(runs_dir, *overrides):
    return [sys.executable, "-m", "atebench", "run", f"runs_dir={runs_dir}", "wandb.mode=disabled", *overrides]


def sweep(runs_dir, *overrides):
    return main(["run", "-m", f"runs_dir={runs_dir}", "wandb.mode=disabled", *overrides])


def test_a_failed_job_is_listed_and_stops_no_other(server, tmp_path, capsys):
    server.answer = lambda body: error(404, "The model b does not exist") if body["model"] == "b" else long_words(body)
    assert sweep(tmp_path, *server.overrides, "llm.model=a,b,c") == 1
    last = capsys.readouterr().err.splitlines()[-1]
    assert "llm.model=b" in last
    assert "does not have this model" in last
    assert sorted(folder.metrics()["model"] for folder in find_runs([tmp_path])) == ["a", "c"]
    server.answer = long_words
    server.requests.clear()
    assert sweep(tmp_path, *server.overrides, "llm.model=a,b,c") == 0
    assert {body["model"] for body in server.requests} == {"b"}


def test_impossible_combinations_are_left_out(tmp_path, capsys):
    assert sweep(tmp_path, "method=cvalue", "data.val=bees,sail", "data.test=bees,sail") == 0
    assert (len(find_runs([tmp_path])), capsys.readouterr().err.count("Left out")) == (2, 2)
    assert "no job of this sweep is possible" in mistake(
        capsys, "run", "-m", f"runs_dir={tmp_path}", "data.test=sail", "seed=1,2"
    )


@pytest.mark.parametrize("launcher", ["joblib hydra.launcher.n_jobs=2", "submitit_local hydra.launcher.timeout_min=5"])
def test_launchers_share_one_cache_and_report_failures(server, tmp_path, launcher):
    settings = [
        *server.overrides,
        "method.format=list,json",
        "data.gold=ann,nes",
        *f"hydra/launcher={launcher}".split(),
    ]
    process = subprocess.run(command(tmp_path, "-m", *settings), capture_output=True, text=True)
    assert (process.returncode, process.stderr.count("atebench: failed")) == (1, 2)
    assert process.stdout.count("promptate-list") == 2
    server.requests.clear()
    run(tmp_path / "again", *server.overrides)
    assert not server.requests


def test_two_commands_train_one_model_between_them(tiny, tmp_path):
    processes = [subprocess.Popen(command(tmp_path, *tiny("iobate"), f"data.gold={gold}")) for gold in ("ann", "nes")]
    assert [process.wait() for process in processes] == [0, 0]
    assert len({folder.metrics()["train_seconds"] for folder in find_runs([tmp_path])}) == 1


def test_a_kill_during_llm_calls_loses_only_the_request_under_way(server, tmp_path):
    reached = threading.Event()

    def answer(body):
        if len(server.requests) > 20:
            reached.set()
            time.sleep(1)
        return long_words(body)

    server.answer = answer
    with subprocess.Popen(command(tmp_path, *server.overrides, "llm.concurrency=1")) as process:
        assert reached.wait(60)
        process.kill()
    server.answer = long_words
    assert run(tmp_path, *server.overrides).metrics()["llm/new_replies"] == SENTENCES - 20


def killed_at(hook, runs_dir, *overrides):
    """Run the command in a process that sends itself SIGKILL from inside `hook`."""
    script = f"import os\ndef die(): os.kill(os.getpid(), 9)\n{hook}\nfrom atebench.cli import main\nmain()"
    assert (
        subprocess.run([sys.executable, "-c", script, *command(runs_dir, *overrides)[3:]]).returncode == -signal.SIGKILL
    )


def test_a_kill_during_the_final_write_leaves_no_finished_run(tmp_path):
    hook = "from pathlib import Path\nusual = Path.replace\n"
    hook += "Path.replace = lambda a, b: die() if b.name == 'metrics.json' else usual(a, b)"
    killed_at(hook, tmp_path, "method=cvalue")
    assert list(tmp_path.glob("*/.metrics.json.*"))
    assert not list(tmp_path.glob("*/metrics.json"))
    assert run(tmp_path, "method=cvalue").metrics()["complete"]


def test_killed_training_resumes_to_the_same_weights(tiny_model, tmp_path):
    # With dropout, and in the second epoch, so that the random state and the first validation must survive too.
    settings = [f"method.model={tiny_model('roberta')}", "method.tagger.dropout=0.1", "method.tagger.frozen_layers=1"]
    settings += ["method.recipe.least_steps=0", "method.recipe.batch_tokens=256", "method.recipe.learning_rate=1e-3"]
    settings += ["trainer.max_epochs=3", "method.recipe.checkpoint_seconds=0"]
    hook = (
        "from atemodels.lightning_module import Training\nusual = Training.training_step\n"
        "Training.training_step = lambda own, b, n: die() if (own.current_epoch, n) == (1, 2) else usual(own, b, n)"
    )
    killed_at(hook, tmp_path / "killed", *settings)
    resumed, whole = run(tmp_path / "killed", *settings), run(tmp_path / "whole", *settings)
    assert resumed.metrics()["seconds_before_resuming"] > 0
    assert resumed.metrics()["validations"] == 3
    assert predictions(resumed) == predictions(whole)
    assert not list((tmp_path / "killed").glob(".models/.unfinished/*"))


def test_two_processes_predict_as_one_does(tiny, tmp_path):
    settings = [
        *tiny("iobate"),
        "trainer.precision=32-true",
        "method.tagger.frozen_layers=1",
        "trainer.accelerator=cpu",
    ]
    one, two = (run(tmp_path / str(devices), *settings, f"trainer.devices={devices}") for devices in (1, 2))
    first, second = (load_file(folder.model_dir / "network" / "heads.safetensors") for folder in (one, two))
    assert all((first[name] - second[name]).abs().max() < 1e-4 for name in first)
    assert [set(own) for own in accepted(one)] == [set(own) for own in accepted(two)]
    assert "LOCAL_RANK" not in os.environ


def test_a_dry_run_sends_and_writes_nothing(server, tmp_path, capsys):
    def total(*overrides):
        assert main(["run", "--dry-run", f"runs_dir={tmp_path / 'runs'}", *server.overrides, *PRICES, *overrides]) == 0
        (line,) = (line for line in capsys.readouterr().out.splitlines() if line.strip().startswith("Total"))
        return [float(cell.replace(",", "")) for cell in line.split()[1:]]

    requests, tokens_in, tokens_out, cost = total("-m", "data.gold=ann,nes")
    assert requests == 2 * SENTENCES
    assert cost == pytest.approx((10 * tokens_in + 30 * tokens_out) / 1e6, abs=1e-4)
    assert total("method=kang_shin")[0] == 3 * 3
    assert not server.requests
    assert not (tmp_path / "runs").exists()
    run(tmp_path / "other", *server.overrides, "data.limit=1")
    assert total()[0] == SENTENCES - len(server.requests)


def test_a_budget_holds_for_the_whole_command_and_loses_no_reply(server, tmp_path, capsys):
    settings, each = [*server.overrides, *PRICES, "llm.concurrency=1", "data.gold=ann,nes"], (100 * 10 + 7 * 30) / 1e6
    assert sweep(tmp_path, *settings, f"llm.budget={45 * each}") == 1
    assert "stopped at llm.budget" in capsys.readouterr().err
    assert SENTENCES < len(server.requests) <= 45
    assert sweep(tmp_path, *settings, f"llm.budget={45 * each}") == 0
    assert len(server.requests) == 2 * SENTENCES
    assert [folder.metrics()["llm/cost"] for folder in find_runs([tmp_path])] == pytest.approx([SENTENCES * each] * 2)
    assert "needs llm.input_price" in mistake(capsys, "run", f"runs_dir={tmp_path}", *server.overrides, "llm.budget=1")


@pytest.mark.parametrize("path", ["my runs, é (1)", "2024", "it's", "a\\b\\", "x=${y}"])
def test_any_path_can_be_given(tmp_path, monkeypatch, path):
    assert compose_config([quoted("runs_dir", path)]).runs_dir == path
    if "$" not in path:
        monkeypatch.chdir(tmp_path)
        (folder,) = atebench.run(f"runs_dir={path}", "method=cvalue", "wandb.mode=disabled")
        assert folder.parent == tmp_path / path


def test_the_workspace_shows_metrics_that_runs_log(tmp_path, capsys):
    workspace = comparison_workspace("team", "atebench")
    (scores, *_), metrics = workspace.sections, run(tmp_path, "method=cvalue").metrics()
    assert {panel.title for panel in scores.panels} - metrics.keys() == {"val/f1"}
    assert "run.signature" in json.dumps(workspace.runset_settings.groupby, default=vars)
    assert "wandb login" in mistake(capsys, "workspace", "team")
