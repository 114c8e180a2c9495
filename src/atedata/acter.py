"""ACTER: texts, IOB files aligned to them, and term lists."""

import hashlib
import re
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from atedata.documents import Annotation, Corpus, Document, Sentence, Span, term_key
from atedata.errors import UserError
from atedata.sources import TermSource, open_remote
from atedata.storage import build_once, cache_dir, digest
from atedata.tags import ranges_from_tags, span_of

_NEEDED = re.compile(
    r"[^/]+/(?P<corpus>\w+/\w+)/annotated/"
    r"(?:texts|annotations/unique_annotation_lists|annotations/sequential_annotations/iob_annotations/\w+)/"
    r"(?P<file>\w+\.(?:txt|tsv))"
)
_FILE_SUFFIX = {"ann": "", "nes": "_nes"}
# ACTER's tokeniser deletes double quotes, even inside a token.
_TOKENISED_CHARACTER = re.compile(r'[^\s"]')


@dataclass(frozen=True, kw_only=True)
class Acter(TermSource):
    url: str
    mirror_path: str
    # Of the files that are read, since GitHub does not promise stable archive bytes.
    sha256: str

    def _read(self, lang: str, domain: str, gold: str, tokenised: bool) -> Corpus:
        folder = build_once(cache_dir() / "corpora" / f"{self.name}-{self.sha256[:12]}", self._unpack) / lang / domain
        documents = []
        mentions: dict[str, dict[str, tuple[Span, ...]]] = {name: {} for name in self.golds}
        for path in sorted(folder.glob("*.txt")):
            text = path.read_text(encoding="utf-8")
            tagged = {name: _read_iob(folder / f"{path.stem}_seq_terms{_FILE_SUFFIX[name]}.tsv") for name in self.golds}
            sentences = align(text, [[token for token, _ in rows] for rows in tagged[gold]])
            documents.append(Document(path.stem, text, lang, self.domains[domain], sentences))
            for name, tagged_sentences in tagged.items():
                mentions[name][path.stem] = tuple(
                    span_of(sentence, words)
                    for sentence, rows in zip(sentences, tagged_sentences, strict=True)
                    for words in ranges_from_tags(tag for _, tag in rows)
                )
        list_name = f"{domain}_{lang}_{'tokenised_' if tokenised else ''}terms"
        annotations = {
            name: Annotation(_read_list(folder / f"{list_name}{_FILE_SUFFIX[name]}.tsv"), mentions[name])
            for name in self.golds
        }
        return Corpus(f"{self.name}/{lang}/{domain}", self.version, lang, tuple(documents), annotations, gold)

    def _unpack(self, folder: Path) -> None:
        files = {}
        with open_remote(self.url, self.mirror_path) as remote:
            try:
                with tarfile.open(fileobj=remote, mode="r:gz") as archive:
                    for member in archive:
                        if (name := _NEEDED.fullmatch(member.name)) and (file := archive.extractfile(member)):
                            files[f"{name['corpus']}/{name['file']}"] = file.read()
            except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
                raise UserError(f"the archive of {self.name} is damaged ({error}); get it again") from error
        found = digest({path: hashlib.sha256(content).hexdigest() for path, content in files.items()})
        if found != self.sha256:
            raise UserError(f"the archive is not {self.name} {self.version}: its digest is {found}, not {self.sha256}")
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)


def align(text: str, sentences: list[list[str]]) -> tuple[Sentence, ...]:
    """The offsets in `text` of tokens that spell it out but for white space and double quotes."""
    offsets = [match.start() for match in _TOKENISED_CHARACTER.finditer(text)]
    if "".join(token for tokens in sentences for token in tokens) != "".join(text[offset] for offset in offsets):
        raise UserError(f"the tokens do not spell the text that starts {text[:40]!r}; delete {cache_dir() / 'corpora'}")
    aligned, position = [], 0
    for tokens in sentences:
        words = []
        for token in tokens:
            words.append((offsets[position], offsets[position + len(token) - 1] + 1))
            position += len(token)
        aligned.append(tuple(words))
    return tuple(aligned)


def _rows(block: str) -> list[list[str]]:
    return [line.split("\t") for line in block.split("\n") if line]


def _read_iob(path: Path) -> list[list[list[str]]]:
    return [rows for block in path.read_text(encoding="utf-8").split("\n\n") if (rows := _rows(block))]


def _read_list(path: Path) -> dict[str, str]:
    """A few terms are listed twice, once with a double space. Published scores count both entries, so both stay."""
    listed = {row[0]: row[1] for row in _rows(path.read_text(encoding="utf-8"))}
    return {term if term_key(term) in listed else term_key(term): label for term, label in listed.items()}
