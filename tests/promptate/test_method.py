import pytest

from atebench.runfolder import read_predictions
from fake_server import completion, sentence_of
from support import mistake, run


def demonstrations(server):
    return server.requests[0]["messages"][-1]["content"].split("Sentence: ")[1:4]


@pytest.mark.parametrize(
    ("form", "gold", "marks"),
    [
        ("iob", "ann", ["B", "Leave out named"]),
        ("list", "nes", ['["', "Include named"]),
        ("markup", "ann", ["@@", "Copy"]),
    ],
)
def test_the_dialogue(server, tmp_path, form, gold, marks):
    run(tmp_path, *server.overrides, f"method.format={form}", f"data.gold={gold}", "data.limit=1")
    messages = server.requests[0]["messages"]
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user"]
    assert marks[1] in messages[-1]["content"]
    assert messages[-1]["content"].endswith("Domain: volcanology\nOutput:")
    shown = demonstrations(server)
    assert [marks[0] in text.split("Output: ")[1].split("\n")[0] for text in shown] == [True, True, False]
    assert all("Domain: beekeeping" in text or "Domain: bread baking" in text for text in shown)


def test_demonstrations_are_in_the_test_language(acter, server, tmp_path):
    run(tmp_path, *server.overrides, "data=acter", "data.lang=nl", "data.limit=1", "data.train_langs=[en,nl]")
    dutch = [acter.load("nl", domain, "ann").documents for domain in ("corp", "wind")]
    sentences = {" ".join(doc.words(words)) for documents in dutch for doc in documents for words in doc.sentences}
    assert {text.partition("\n")[0] for text in demonstrations(server)} <= sentences


def test_in_domain_demonstrations_are_neither_asked_nor_scored(server, tmp_path, sample):
    metrics = run(tmp_path, *server.overrides, "method.demonstrations=in_domain").metrics()
    shown = {text.partition("\n")[0] for text in demonstrations(server)}
    assert all("Domain: volcanology" in text for text in demonstrations(server))
    assert len(server.requests) == 35 - len(shown) == 32
    assert not shown & {sentence_of(body) for body in server.requests}
    assert "without-demonstrations" in metrics["signature"]
    assert metrics["gold"] < len(sample.load("en", "volc", "ann").annotation.terms)


def test_terms_are_grounded_and_flaws_are_counted(server, tmp_path):
    replies = {"lahar": '["LAHAR", "unicorn"]', "pahoehoe": "", "ignimbrite": '["ignimbrite", "dep'}
    server.answer = lambda body: completion(next((replies[w] for w in replies if w in sentence_of(body)), "[]"))
    folder = run(tmp_path, *server.overrides)
    found = [phrase.text for prediction in read_predictions(folder.predictions_file()) for phrase in prediction.phrases]
    assert sorted(found) == ["ignimbrite", "lahar"]
    flaws = {name: count for name, count in folder.metrics().items() if name.startswith("malformed/") and count}
    assert flaws == {
        "malformed/any": 3,
        "malformed/empty": 1,
        "malformed/not_in_sentence": 1,
        "malformed/unfinished_list": 1,
    }


def test_prompts_can_be_replaced(server, tmp_path, capsys):
    (tmp_path / "system.j2").write_text("Réponds en {{ lang }}.", encoding="utf-16")
    (tmp_path / "question.j2").write_text("")
    (tmp_path / "confirmation.j2").write_text("")
    settings = [*server.overrides, f"method.prompts={tmp_path}"]
    first = run(tmp_path / "runs", *settings)
    assert server.requests[0]["messages"][:-1] == [{"role": "system", "content": "Réponds en en."}]
    (tmp_path / "system.j2").write_text("Changed.")
    assert run(tmp_path / "runs", *settings) != first
    (tmp_path / "system.j2").write_text("{{ sentense }}")
    assert "'sentense' is undefined" in mistake(capsys, "run", f"runs_dir={tmp_path}", *settings)
