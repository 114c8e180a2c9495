"""A keyphrase corpus declared as data: small parts from pinned files, complete large ones from the hub."""

import json
import re
import tarfile
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from atedata.archives import READERS
from atedata.documents import Corpus
from atedata.errors import UserError, require_one_of
from atedata.keyphrases import Record, Shards, keyphrase_corpus
from atedata.records import json_objects, record_of
from atedata.sources import Source, mirrored, open_remote
from atedata.storage import build_once, cache_dir, digest, file_digest

_SHARD_DOCUMENTS = 2000
_GITHUB_FILE = re.compile(r"https://raw\.githubusercontent\.com/([^/]+)/([^/]+)/[0-9a-f]{40}/(.+)")


@dataclass(frozen=True, kw_only=True)
class Part:
    format: str
    urls: list[str]
    # Of the records that are read, since GitHub does not promise stable archive bytes.
    sha256: str
    options: dict[str, Any] = field(default_factory=dict)
    # For an address that is not a single file of a GitHub repository.
    mirror_path: str | None = None
    prestemmed: bool = False
    # Only some of the published set.
    subset: bool = False

    def records(self, name: str) -> list[Record]:
        folder = build_once(cache_dir() / "corpora" / f"{name}-{self.sha256[:12]}", partial(self._fetch, name))
        stored = json.loads((folder / "records.json").read_bytes())
        return [Record(id, text, tuple(map(tuple, gold))) for id, text, gold in stored]

    def _fetch(self, name: str, folder: Path) -> None:
        contents = []
        for url in self.urls:
            with open_remote(url, self.mirror_path or _GITHUB_FILE.sub(r"\1__\2/\3", url)) as remote:
                contents.append(remote.read())
        try:
            records = list(READERS[self.format](*contents, **self.options))
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError) as error:
            raise UserError(f"the files of {name} are damaged ({error}); get them again") from error
        if (found := digest(records)) != self.sha256:
            raise UserError(f"the files are not those of {name}: their digest is {found}, not {self.sha256}")
        (folder / "records.json").write_text(json.dumps(records), encoding="utf-8")


@dataclass(frozen=True, kw_only=True)
class KeyphraseSource(Source):
    # In plain words, such as "news".
    subject: str
    # train, val and test, as far as the corpus has them.
    parts: dict[str, Any]
    lang: str = "en"

    def load(self, part: str) -> Corpus:
        require_one_of(f"the part of {self.name}", part, self.parts)
        return self._load(part)

    def training(self, part: str) -> "Shards | tuple[Corpus, ...]":
        return (self.load(part),)

    def _load(self, part: str) -> Corpus:
        own = Part(**self.parts[part])
        records = own.records(f"{self.name}-{part}")
        corpus = keyphrase_corpus(records, f"{self.name}/{part}", self.version, self.lang, self.subject, own.prestemmed)
        return replace(corpus, qualifiers=(f"subset:sample-of-{len(records)}-documents",)) if own.subset else corpus


@dataclass(frozen=True, kw_only=True)
class HubSource(KeyphraseSource):
    """`parts` name JSON Lines files of a data set on the Hugging Face hub; `version` is its revision."""

    repository: str
    comma_variants: bool = False

    def training(self, part: str) -> Shards:
        lines, content = self._lines(part)
        return Shards(partial(self._shard, lines, part, content), -(-len(lines) // _SHARD_DOCUMENTS), content)

    def _load(self, part: str) -> Corpus:
        lines, content = self._lines(part)
        return self._corpus(lines, part, content, range(len(lines)))

    def _shard(self, lines: Any, part: str, content: str, index: int) -> Corpus:
        numbers = range(len(lines))[index * _SHARD_DOCUMENTS : (index + 1) * _SHARD_DOCUMENTS]
        return self._corpus(lines, part, content, numbers)

    def _corpus(self, lines: Any, part: str, content: str, numbers: range) -> Corpus:
        name = f"{self.name}/{part}"
        records = (
            record_of(fields, number, name, comma_variants=self.comma_variants)
            for number, line in zip(numbers, lines[numbers.start : numbers.stop]["text"], strict=True)
            for fields in json_objects(line, name)
        )
        # The revision may be a branch, so the version says which bytes were read.
        return keyphrase_corpus(records, name, content[:12], self.lang, self.subject)

    def _lines(self, part: str) -> tuple[Any, str]:
        """The file's lines, mapped from disk, and its digest. As text, since raw files vary in their other fields."""
        from datasets import Dataset

        path = mirrored(f"{self.repository.replace('/', '__')}/{self.parts[part]}") or self._download(part)
        content = file_digest(path)
        with path.open("rb") as file:
            if not file.read(1):
                raise UserError(f"{path} is empty")
        folder = cache_dir() / "corpora" / f"{self.name}-{part}-{content[:12]}"
        return Dataset.from_text(str(path), cache_dir=str(folder)), content

    def _download(self, part: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, self.parts[part], repo_type="dataset", revision=self.version))
        except (OSError, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise UserError(f"cannot download {self.repository} ({reason}); offline, set ATEBENCH_MIRROR") from error
