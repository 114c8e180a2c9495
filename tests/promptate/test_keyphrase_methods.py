import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from atebench.configuration import build, compose_config
from atedata.errors import UserError
from atedata.segmenting import raw_document
from fake_server import completion, error
from promptate.llm.messages import Refusal
from support import accepted, run

TEXT = "Chronic heart failure (HF) weakens the left ventricle. A beta blocker helps."
DOCUMENT = raw_document("d", TEXT, "en", "cardiology")


def method(server, name, *overrides):
    built = build(compose_config([*server.overrides[1:], f"method={name}", *overrides]).method)
    built.for_keyphrases, built.private = True, False
    return built


def scripted(server, **replies):
    """Each reply answers the instruction that has its name in it."""
    server.answer = lambda body: completion(
        next(text for cue, text in replies.items() if cue in body["messages"][0]["content"])
    )


def asked(server, cue):
    return [
        " ".join(turn["content"] for turn in body["messages"])
        for body in server.requests
        if cue in body["messages"][0]["content"]
    ]


def texts(prediction):
    return [phrase.text for phrase in prediction.phrases]


@pytest.mark.parametrize(
    ("settings", "start"),
    [
        ("method.strategy=vanilla", "Pick out the keyphrases"),
        ("method.strategy=role method.word=keyword", "Act as a keyword extractor. Pick out the keywords"),
        ("method.strategy=candidate method.role=editor", "Act as an editor. You are given a text and its noun"),
        ("method.strategy=candidate method.role=null", "You are given"),
    ],
)
def test_kang_and_shins_prompts(server, settings, start):
    server.answer = lambda _: completion("Keyphrases: left ventricle; cardiology")
    (prediction,) = method(server, "kang_shin", *settings.split()).extract([DOCUMENT])
    (prompt,) = asked(server, "")
    assert prompt.startswith(start)
    assert ("Candidates: chronic heart failure ; hf ; left ventricle ; beta blocker" in prompt) == (
        "candidate" in settings
    )
    assert [(phrase.text, bool(phrase.spans)) for phrase in prediction.phrases] == [
        ("left ventricle", True),
        ("cardiology", False),
    ]


def test_hybrid_says_where_its_answers_came_from(server):
    scripted(
        server,
        Pick="heart failure; HF",
        noun="HF; beta blocker; ventricle",
        shortlist="HF; beta blockers; heart failure; pump",
    )
    (prediction,) = method(server, "kang_shin", "method.added=2").extract([DOCUMENT])
    assert "Candidates: heart failure ; HF ; HF ; beta blocker\n" in asked(server, "shortlist")[0]
    assert [phrase.source for phrase in prediction.phrases] == ["both", "candidate", "vanilla", "new"]


def test_a_document_without_candidates_is_not_asked_about(server):
    documents = [raw_document("a", "... and of the !", "en", ""), raw_document("b", "", "en", "")]
    assert [each.phrases for each in method(server, "kang_shin", "method.strategy=candidate").extract(documents)] == [
        (),
        (),
    ]
    assert not server.requests


def test_every_chunk_of_a_long_document_is_read_even_if_it_must_be_halved(server):
    def answer(body):
        text = body["messages"][-1]["content"]
        return (
            error(400, "maximum context length")
            if len(text) > 400
            else completion(", ".join(["always", *re.findall(r"item\d+", text)]))
        )

    server.answer = answer
    document = raw_document("d", " ".join(f"We always see item{number} here." for number in range(60)), "en", "")
    (prediction,) = method(server, "generation", "method.chunk_words=120").extract([document])
    assert texts(prediction)[0] == "always"
    assert len(prediction.phrases) == 61


def test_keyphrase_prompts_give_only_terms_of_the_text_on_a_term_corpus(server, tmp_path):
    server.answer = lambda _: completion("Keyphrases: MAGMA; unicorn")
    folder = run(tmp_path, *server.overrides[1:], "method=kang_shin", "data.limit=1")
    assert [text.lower() for text in accepted(folder)[0]] == ["magma"]
    assert folder.metrics()["precision"] == 1


@pytest.mark.parametrize("form", ["list", "iob", "markup"])
def test_sentence_prompts_run_on_a_keyphrase_corpus(shared, server, tmp_path, form):
    replies = {"list": '["control", "time delays"]', "iob": "B I", "markup": "@@time delays## @@control##"}
    server.answer = lambda _: completion(replies[form])
    folder = run(
        tmp_path, *server.overrides, f"method.format={form}", "data=inspec", "data.limit=1", "data.train_limit=20"
    )
    assert folder.metrics()["recall@M"] > 0
    assert form == "iob" or accepted(folder) == [["control", "time delays"]]


@pytest.fixture
def mapex(server, tmp_path):
    (tmp_path / "terms.csv").write_text(
        "Term;Definition\nBeta blockers;Drugs that slow the heart.\n", encoding="utf-16"
    )
    scripted(
        server,
        specialist="**Role:** A cardiologist. Reason: hearts",
        Pick="Keyphrases: HF; beta blocker",
        topics="Topics: cardiology; HF",
        Choose="Keyphrases: HF; heart failure (HF); left ventricle; ventricle; ventricle left; cardiology",
    )
    return lambda *overrides: method(server, "mapex", f"method.knowledge={tmp_path / 'terms.csv'}", *overrides)


def test_mapex_gives_a_short_document_knowledge(server, mapex):
    assert texts(mapex().extract([DOCUMENT])[0]) == ["heart failure", "left ventricle"]
    (prompt,) = asked(server, "Choose")
    assert prompt.startswith("Act as a cardiologist.")
    assert "beta blocker: Drugs that slow the heart." in prompt
    assert not asked(server, "topics")


def test_mapex_gives_a_long_document_topics(server, mapex):
    mapex("method.route_tokens=5").extract([DOCUMENT])
    (prompt,) = asked(server, "Choose")
    assert "Candidates: HF ; beta blocker ; cardiology\n" in prompt
    assert "Drugs" not in prompt


@pytest.mark.parametrize(
    ("part", "requests", "phrases"),
    [
        ("expert", 2, ["heart failure", "left ventricle"]),
        ("rerank", 2, ["heart failure", "beta blocker"]),
        ("drop_redundant", 3, ["heart failure", "left ventricle", "ventricle"]),
        ("unify_abbreviations", 3, ["HF", "heart failure (HF)", "left ventricle"]),
        ("drop_absent", 3, ["heart failure", "left ventricle", "cardiology"]),
    ],
)
def test_each_part_of_mapex_can_be_switched_off(server, mapex, part, requests, phrases):
    assert texts(mapex(f"method.{part}=false").extract([DOCUMENT])[0]) == phrases
    assert len(server.requests) == requests


class Wiki(BaseHTTPRequestHandler):
    """Answers as the Action API does with formatversion=2, one extract to a request."""

    def do_GET(self):
        query = {name: values[0] for name, values in parse_qs(urlsplit(self.path).query).items()}
        self.server.requests.append((self.headers["User-Agent"], query))
        status, content = self.server.faults.pop(0) if self.server.faults else (200, self.pages(query))
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def pages(self, query):
        titles = query["titles"].split("|")
        normalized = {title: title[0].upper() + title[1:] for title in titles if title[0].islower()}
        redirects = {"HF": "Heart failure"}
        names = [redirects.get(name := normalized.get(title, title), name) for title in titles]
        articles = [name for name in names if name in ("Heart failure", "Beta blocker", "Block")]
        turn = int(query.get("excontinue", 0))
        pages = [{"ns": 0, "title": name, **({} if name in articles else {"missing": True})} for name in names]
        for page in pages:
            page |= {"extract": f"About {page['title']}."} if [page["title"]] == articles[turn : turn + 1] else {}
            page |= {"pageprops": {"disambiguation": ""}} if page["title"] == "Block" else {}
        renamed = {
            kind: [{"from": a, "to": b} for a, b in own.items()]
            for kind, own in {"normalized": normalized, "redirects": redirects}.items()
        }
        more = {"continue": {"excontinue": turn + 1, "continue": "||"}} if turn + 1 < len(articles) else {}
        return {**more, "query": {**renamed, "pages": pages}}

    def log_message(self, *_):
        pass


@pytest.fixture
def wiki(empty_cache):
    with ThreadingHTTPServer(("127.0.0.1", 0), Wiki) as own:
        own.requests, own.faults = [], []
        own.overrides = [
            f"method.wikipedia.url=http://127.0.0.1:{own.server_port}/",
            "method.wikipedia.contact=a@example.org",
        ]
        own.client = build(compose_config(["method=mapex", *own.overrides]).method.wikipedia)
        threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
        yield own
        own.shutdown()


def test_wikipedia_is_asked_politely_and_once(wiki):
    wiki.faults = [(429, {}), (200, {"error": {"code": "maxlag"}})]
    phrases = ["HF", "Beta Blocker", "block", "a|b", "C#", *(f"thing {number}" for number in range(30))]
    expected = {"HF": "About Heart failure.", "Beta Blocker": "About Beta blocker."}
    assert wiki.client.look_up(phrases, "en") == expected
    assert all(re.match(r"atebench/\S+ \(a@example.org\) Python", agent) for agent, _ in wiki.requests)
    assert max(len(query["titles"].split("|")) for _, query in wiki.requests) == 20
    wiki.requests.clear()
    assert (wiki.client.look_up(phrases, "en"), wiki.requests) == (expected, [])


@pytest.mark.parametrize("fault", [(403, {}), (200, {"error": {"code": "internal_api_error"}}), (200, "a portal")])
def test_a_failed_look_up_is_reported_and_not_cached(server, wiki, mapex, fault):
    wiki.faults = [fault]
    assert isinstance(wiki.client.look_up(["HF"], "en")["HF"], Refusal)
    wiki.faults = [fault]
    built = mapex("method.knowledge=wikipedia", *wiki.overrides)
    assert "Wikipedia gave no answer" in built.extract([DOCUMENT])[0].failures[0]
    assert not built.extract([DOCUMENT])[0].failures
    assert "HF: About Heart failure." in asked(server, "Choose")[-1]


def test_own_phrases_go_to_wikipedia_only_by_choice(server, wiki, mapex):
    built = mapex("method.knowledge=wikipedia", *wiki.overrides)
    built.private = True
    with pytest.raises(UserError, match="would send phrases from your documents to Wikipedia"):
        built.extract([DOCUMENT])
    assert not wiki.requests
    assert not server.requests
