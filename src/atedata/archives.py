"""The published layouts of keyphrase corpora. Each reader takes its files' bytes and the part's own options."""

import io
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from atedata.keyphrases import Record, Variants
from atedata.records import json_objects, record_of


def _single(phrases: Iterable[str]) -> tuple[Variants, ...]:
    return tuple((phrase,) for each in phrases if (phrase := " ".join(each.split())))


def _tar_members(content: bytes, pattern: str) -> Iterator[tuple[re.Match[str], bytes]]:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            if (name := re.search(pattern, member.name)) and (file := archive.extractfile(member)):
                yield name, file.read()


def _json(content: bytes) -> Iterator[Record]:
    for number, fields in enumerate(json_objects(content.decode(), "the download")):
        yield record_of(fields, number, "the download")


def _one2set(sources: bytes, targets: bytes) -> Iterator[Record]:
    pairs = zip(sources.decode().splitlines(), targets.decode().splitlines(), strict=True)
    for number, (text, phrases) in enumerate(pairs):
        yield Record(str(number), text.replace("<eos> ", ""), _single(phrases.replace("<peos>", "").split(";")))


def _hulth(content: bytes, member: str) -> Iterator[Record]:
    ((_, inner),) = _tar_members(content, f"/{member}$")
    with zipfile.ZipFile(io.BytesIO(inner)) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".abstr")):
            text, gold = (archive.read(name.replace("abstr", end)).decode("latin-1") for end in ("abstr", "uncontr"))
            unwrapped = re.sub(r"\r?\n\t", " ", text).replace("\r\n", "\n").strip()
            yield Record(PurePosixPath(name).stem, unwrapped, _single(gold.split(";")))


def _semeval2010(content: bytes, references: bytes, *missing: bytes, official: bool) -> Iterator[Record]:
    """The official gold is stems with alternatives; training needs the phrases themselves. The archive lacks C-86."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for id, gold in sorted(json.loads(references).items()):
            if (name := f"SemEval2010/docsutf8/{id}.txt") in archive.namelist():
                text = archive.read(name).decode()
            else:
                sentences = ElementTree.fromstring(missing[0]).iter("tokens")
                text = "\n".join(" ".join(word.text or "" for word in each.iter("word")) for each in sentences)
            if official:
                yield Record(id, text, tuple(map(tuple, gold)))
            else:
                yield Record(id, text, _single(archive.read(f"SemEval2010/keys/{id}.key").decode().splitlines()))


def _nus(content: bytes) -> Iterator[Record]:
    """The authors' and the readers' phrases together."""
    texts: dict[int, str] = {}
    gold: dict[int, list[str]] = {}
    files = _tar_members(content, r"(?:^|/)NUS/(\d+)/(?:\d+\.(txt|kwd)|KEY/\w+\.key)$")
    for name, data in sorted(files, key=lambda file: file[0][0]):
        if name[2] == "txt":
            texts[int(name[1])] = data.decode("latin-1")
        else:
            gold.setdefault(int(name[1]), []).extend(data.decode("latin-1").lower().split("\n"))
    for id in sorted(texts):
        yield Record(str(id), texts[id], tuple(dict.fromkeys(_single(gold.get(id, [])))))


READERS: dict[str, Callable[..., Iterator[Record]]] = {
    "json": _json,
    "one2set": _one2set,
    "hulth": _hulth,
    "semeval2010": _semeval2010,
    "nus": _nus,
}
