import os
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections import Counter

import pytest

from atebench.runfolder import read_predictions
from atedata.method import accepted_terms
from fake_server import completion, error, long_words, sentence_of
from support import mistake, run

SENTENCES = 35


def terms(folder):
    return accepted_terms(read_predictions(folder.predictions_file()))


def stopped(capsys, tmp_path, server, *overrides):
    line = mistake(capsys, "run", f"runs_dir={tmp_path}", "wandb.mode=disabled", *server.overrides, *overrides)
    assert not list(tmp_path.glob("*/metrics.json"))
    return line


def test_a_finished_run_costs_nothing_to_repeat(server, tmp_path):
    first = run(tmp_path / "a", *server.overrides).metrics()
    assert len(server.requests) == first["llm/new_replies"] == SENTENCES
    assert first["llm/new_prompt_tokens"] == 100 * SENTENCES
    assert {name: value for name, value in server.requests[0].items() if name != "messages"} == {
        "model": "fake",
        "temperature": 0,
    }
    again = run(tmp_path / "b", *server.overrides, "llm.concurrency=2", "llm.timeout=9").metrics()
    assert len(server.requests) == SENTENCES
    assert (again["f1"], again["llm/prompt_tokens"], again["llm/new_prompt_tokens"]) == (
        first["f1"],
        100 * SENTENCES,
        0,
    )


@pytest.mark.parametrize(
    ("both", "change", "asks_again"),
    [
        ([], "llm.model=other", True),
        ([], "llm.max_tokens=50", True),
        ([], "+llm.extra.top_p=0.5", True),
        ([], "data.gold=nes", True),
        ([], "llm.seed=7", False),
        (["llm.temperature=0.7"], "llm.seed=0", True),
    ],
)
def test_the_cache_key(server, tmp_path, both, change, asks_again):
    run(tmp_path, *server.overrides, *both)
    run(tmp_path, *server.overrides, *both, change)
    assert len(server.requests) == SENTENCES * (1 + asks_again)


def test_requests_are_concurrent(server, tmp_path):
    together = threading.Barrier(5, timeout=20)
    server.answer = lambda body: (together.wait(), long_words(body))[1]
    assert run(tmp_path, *server.overrides, "llm.concurrency=5", "llm.deadline=0").metrics()["complete"]


@pytest.mark.parametrize(
    "fault",
    [error(429, "slow down"), error(503, "overloaded"), None, (200, '{"choi'), (200, {"choices": []}), "hang"],
    ids=["429", "503", "dropped", "broken", "no choices", "hang"],
)
def test_passing_faults_are_retried(server, tmp_path, fault):
    attempts = Counter()

    def answer(body):
        attempts[sentence_of(body)] += 1
        if "lahar" in sentence_of(body) and attempts[sentence_of(body)] == 1:
            return time.sleep(3) if fault == "hang" else fault
        return long_words(body)

    server.answer = answer
    folder = run(tmp_path, *server.overrides, "llm.timeout=2")
    assert folder.metrics()["complete"]
    assert attempts.total() > len(attempts) == SENTENCES


def test_the_servers_wait_is_honoured(server, tmp_path):
    times = []

    def answer(body):
        if "lahar" not in sentence_of(body):
            return long_words(body)
        times.append(time.monotonic())
        return error(429, "slow down", {"Retry-After": "1"}) if len(times) == 1 else long_words(body)

    server.answer = answer
    run(tmp_path, *server.overrides)
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (error(401, "Incorrect API key provided: sk-secret"), "did not accept the key"),
        (error(404, "The model `fake` does not exist", code="model_not_found"), "check llm.model"),
        (error(400, "fake is not a valid model ID"), "check llm.model"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "quota is used up"),
        (error(400, "Unsupported value", param="temperature"), "llm.temperature=null"),
        (error(404, "Not Found"), "check llm.base_url"),
        ((200, "<html>Welcome</html>", {"Content-Type": "text/html"}), "not a chat completions API"),
    ],
)
def test_fatal_faults_stop_the_run_at_once(server, tmp_path, capsys, monkeypatch, fault, message):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server.answer = lambda _: fault
    line = stopped(capsys, tmp_path, server, "llm.concurrency=2")
    assert message in line
    assert "sk-secret" not in line
    assert len(server.requests) <= 2


def test_a_closed_port_stops_the_run_at_once(server, tmp_path, capsys):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"llm.base_url=http://127.0.0.1:{unused.getsockname()[1]}/v1"
        assert "cannot reach" in stopped(capsys, tmp_path, server, url)


def test_an_outage_stops_at_the_deadline_and_the_run_resumes(server, tmp_path, capsys):
    server.answer = lambda body: long_words(body) if len(server.requests) <= 10 else error(503, "down")
    assert "llm.deadline" in stopped(capsys, tmp_path, server, "llm.concurrency=1", "llm.deadline=0.5")
    server.answer = long_words
    assert run(tmp_path, *server.overrides).metrics()["llm/new_replies"] == SENTENCES - 10


def test_a_killed_run_resumes(server, tmp_path):
    command = [sys.executable, "-m", "atebench", "run", f"runs_dir={tmp_path}", "wandb.mode=disabled"]
    server.answer = lambda body: long_words(body) if len(server.requests) <= 10 else process.kill()
    process = subprocess.Popen([*command, *server.overrides, "llm.concurrency=1"])
    assert process.wait(120) == -9
    server.answer = long_words
    assert run(tmp_path, *server.overrides).metrics()["llm/new_replies"] == SENTENCES - 10


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Flagged by the content policy"),
        completion(None, "content_filter"),
        completion(None, refusal="No."),
        completion("", "length"),
    ],
)
def test_a_refusal_marks_the_run_incomplete_until_it_is_answered(server, tmp_path, capsys, refusal):
    server.answer = lambda body: refusal if "lahar" in sentence_of(body) else long_words(body)
    folder = run(tmp_path, *server.overrides, status=1)
    assert "INCOMPLETE" in capsys.readouterr().out
    assert (folder.metrics()["complete"], folder.metrics()["llm/refused"]) == (False, 1)
    assert [len(prediction.failures) for prediction in read_predictions(folder.predictions_file())] == [0, 1, 0]
    server.answer = long_words
    metrics = run(tmp_path, *server.overrides).metrics()
    assert (metrics["complete"], metrics["llm/new_replies"]) == (True, 1)


def test_long_input_is_split_and_loses_no_term(server, tmp_path):
    whole = terms(run(tmp_path / "a", *server.overrides, "llm.model=large"))
    too_long = error(400, "This model's maximum context length is 9 tokens", code="context_length_exceeded")
    server.answer = lambda body: too_long if len(sentence_of(body)) > 70 else long_words(body)
    folder = run(tmp_path / "b", *server.overrides)
    assert terms(folder) == whole
    assert folder.metrics()["llm/requests"] > SENTENCES
    server.requests.clear()
    assert terms(run(tmp_path / "c", *server.overrides)) == whole
    assert not server.requests


def test_a_prompt_that_never_fits_is_a_mistake(server, tmp_path, capsys):
    server.answer = lambda _: error(400, "the request exceeds the available context size")
    assert "leaves no room" in stopped(capsys, tmp_path, server)


def test_the_key_reaches_the_server_and_no_file(server, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    url = server.url.replace("//", "//me:sk-secret@")
    assert "sk-secret" not in stopped(capsys, tmp_path, server, f"llm.base_url='{url}'")
    assert "sk-secret" not in stopped(capsys, tmp_path, server, "llm.api_key_env=sk-secret")
    server.answer = lambda body: error(400, "sk-secret may not") if "lahar" in sentence_of(body) else long_words(body)
    run(tmp_path, *server.overrides, "llm.api_key_env=MY_KEY", "wandb.mode=offline", status=1)
    assert server.keys == {"Bearer sk-secret"}
    assert list(tmp_path.rglob("*.wandb"))
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"sk-secret" in path.read_bytes()]


def test_a_real_server(tmp_path, empty_cache):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", model, "--host", "127.0.0.1"]
    environment = {**os.environ, "HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    with subprocess.Popen([*serve, "--port", str(port)], env=environment) as process:
        try:
            for _ in range(600):
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                    break
                except OSError:
                    assert process.poll() is None
                    time.sleep(0.5)
            settings = [f"llm.model={model}", f"llm.base_url=http://127.0.0.1:{port}/v1", "+llm.extra.max_tokens=8"]
            metrics = run(
                tmp_path, "method=promptate", "llm=openai", *settings, "llm.concurrency=2", "data.limit=1"
            ).metrics()
        finally:
            process.kill()
    assert (metrics["complete"], metrics["llm/new_replies"]) == (True, 11)
    assert 11 <= metrics["llm/completion_tokens"] <= 11 * 8
    assert metrics["llm/prompt_tokens"] > 11 * 200
    assert metrics["llm/cut_off"] > 0
