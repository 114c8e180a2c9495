"""A corpus declared as data, and where its files come from."""

import os
import shutil
import tempfile
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPException
from pathlib import Path
from typing import IO

from tqdm import tqdm

from atedata.documents import TOKENISED, Corpus
from atedata.errors import UserError, require_one_of

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    version: str
    licence: str
    citation: str
    # Shown under every table that has a score on this corpus.
    note: str | None = None


@dataclass(frozen=True, kw_only=True)
class TermSource(Source, ABC):
    """A family of corpora: domains by languages, each with the same gold standards."""

    languages: list[str]
    # Short name to subject in plain words.
    domains: dict[str, str]
    golds: list[str]
    # Never trained on by default while there is no test set.
    reserved_domain: str

    def load(self, lang: str, domain: str, gold: str, tokenised: bool = False) -> Corpus:
        require_one_of(f"the language of {self.name}", lang, self.languages)
        require_one_of(f"the domain of {self.name}", domain, self.domains)
        require_one_of(f"the gold list of {self.name}", gold, self.golds)
        corpus = self._read(lang, domain, gold, tokenised)
        return replace(corpus, qualifiers=(TOKENISED,)) if tokenised else corpus

    @abstractmethod
    def _read(self, lang: str, domain: str, gold: str, tokenised: bool) -> Corpus: ...


def mirrored(mirror_path: str) -> Path | None:
    """The file under ATEBENCH_MIRROR, when that is set."""
    if not (mirror := os.environ.get("ATEBENCH_MIRROR")):
        return None
    path = Path(mirror).expanduser() / mirror_path
    if not path.is_file():
        raise UserError(f"ATEBENCH_MIRROR is set, but {path} is missing")
    return path


@contextmanager
def open_remote(url: str, mirror_path: str) -> Iterator[IO[bytes]]:
    """The file at `url`, or its copy under ATEBENCH_MIRROR when that is set."""
    if path := mirrored(mirror_path):
        with path.open("rb") as copy:
            yield copy
        return
    with tempfile.TemporaryFile() as download:
        try:
            with (
                urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
                tqdm.wrapattr(download, "write", total=response.length, desc="Downloading") as sink,
            ):
                shutil.copyfileobj(response, sink)
        except (OSError, HTTPException) as error:
            raise UserError(f"cannot download {url} ({error}); without internet, set ATEBENCH_MIRROR") from error
        download.seek(0)
        yield download
