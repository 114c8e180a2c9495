import io
import re
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atedata.acter import align
from atedata.errors import UserError


@pytest.fixture(scope="module")
def readme(acter, shared):
    with tarfile.open(shared / "corpora" / acter.mirror_path) as archive:
        return next(archive.extractfile(m).read().decode() for m in archive if re.fullmatch(r"[^/]+/README.md", m.name))


@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
@pytest.mark.parametrize("domain", ["corp", "equi", "htfl", "wind"])
def test_counts_equal_those_in_the_corpus_readme(acter, readme, lang, domain):
    rows = [re.findall(r"[\d,]+", row) for row in re.findall(rf"^\| {domain} +\| {lang} +\|(.*)", readme, re.MULTILINE)]
    nes, ann, tokenised_nes, tokenised_ann, sizes = ([int(cell.replace(",", "")) for cell in row] for row in rows)
    corpus, tokenised = acter.load(lang, domain, "ann"), acter.load(lang, domain, "ann", tokenised=True)
    assert [len(corpus.documents), sum(len(document.sentences) for document in corpus.documents)] == sizes[:2]
    assert [len(corpus.annotations[gold].terms) for gold in ("ann", "nes")] == [ann[-1], nes[-1]]
    assert [len(tokenised.annotations[gold].terms) for gold in ("ann", "nes")] == [tokenised_ann[-1], tokenised_nes[-1]]


def test_mentions_are_spelled_as_in_the_raw_text(acter):
    corpus = acter.load("fr", "wind", "ann")
    spelled = {doc.text[a:b].lower() for doc in corpus.documents for a, b in corpus.annotation.mentions[doc.id]}
    with_apostrophe = {term for term in corpus.annotation.terms if "d'" in term}
    assert len(with_apostrophe & spelled) > 0.8 * len(with_apostrophe) > 10
    assert "null" in acter.load("nl", "wind", "nes").annotation.terms


@given(st.lists(st.tuples(st.text("abé'.-", min_size=1, max_size=4), st.text(' \n"\u00a0', max_size=2)), min_size=1))
def test_alignment_finds_every_token(pieces):
    text, tokens = "".join(token + gap for token, gap in pieces), [token for token, _ in pieces]
    assert [text[start:end] for start, end in align(text, [tokens])[0]] == tokens


def test_alignment_spans_a_quote_inside_a_token():
    assert align('a "whoa"—along', [["a"], ["whoa—along"]]) == (((0, 1),), ((3, 14),))


@pytest.fixture
def served(acter, shared, empty_cache, monkeypatch):
    """ACTER at a loopback address, and the requests that it got."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    monkeypatch.delenv("ATEBENCH_MIRROR")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=shared / "corpora")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield replace(acter, url=f"http://127.0.0.1:{server.server_port}/{acter.mirror_path}"), requests
        server.shutdown()


def test_parallel_jobs_download_once(served):
    source, requests = served
    with ThreadPoolExecutor(3) as pool:
        corpora = list(pool.map(lambda _: source.load("en", "corp", "ann"), range(3)))
    assert len(requests) == 1
    assert [len(corpus.documents) for corpus in corpora] == [12] * 3


def test_a_failed_download_is_explained_and_not_cached(served):
    source, _ = served
    with pytest.raises(UserError, match=r"cannot download.*404.*ATEBENCH_MIRROR"):
        replace(source, url=source.url + "x").load("en", "corp", "ann")
    assert source.load("en", "corp", "ann").documents


def test_a_wrong_or_damaged_archive_is_refused(acter, shared, empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("ATEBENCH_MIRROR", str(tmp_path))
    with pytest.raises(UserError, match="is missing"):
        acter.load("en", "corp", "ann")
    path = tmp_path / acter.mirror_path
    path.parent.mkdir()
    path.write_bytes((shared / "corpora" / acter.mirror_path).read_bytes()[:100_000])
    with pytest.raises(UserError, match="damaged"):
        acter.load("en", "corp", "ann")
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("top/en/corp/annotated/texts/corp_en_01.txt"), io.BytesIO())
    with pytest.raises(UserError, match="its digest is"):
        acter.load("en", "corp", "ann")
