"""CoNLL files: a word and its tag on each line, and an empty line after each sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from atedata.documents import Document, Span
from atedata.errors import UserError
from atedata.files import read_text
from atedata.formats import cleaned
from atedata.tags import ranges_from_tags, span_of

# IOB1, IOB2, IOBES and BILOU, with or without a type.
_TAG = re.compile(r"([OBIESLU])(?:[-_](\S+))?", re.IGNORECASE)
_AS_IOB = {"E": "I", "L": "I", "S": "B", "U": "B"}
_CLOSING = re.compile(r"[,.;:!?)\]%]|['’]s")

Tagged = tuple[Document, tuple[Span, ...]]


def _sentence(lines: list[tuple[int, str]], path: Path) -> list[tuple[str, str]]:
    tagged: list[tuple[str, str]] = []
    kind = None
    for number, line in lines:
        cells = line.split() if len(line.split()) > 1 else re.split(r"[;,](?=[^;,]+$)", line)
        tag = _TAG.fullmatch(cells[-1]) if len(cells) > 1 else None
        # A comment, or the heading of a table.
        if not tag and (line.startswith("#") or number == 1):
            continue
        if not tag:
            raise UserError(
                f"{path}, line {number}: expected a word and a tag such as B, I or O, but found {line[:60]!r}"
            )
        letter = _AS_IOB.get(tag[1].upper(), tag[1].upper())
        # CoNLL-U and its kin number their words.
        word = cells[1] if len(cells) > 2 and cells[0] == str(len(tagged) + 1) else cells[0]
        tagged.append((word, "B" if letter == "I" and tag[2] != kind else letter))
        kind = tag[2]
    return tagged


def _document(id: str, sentences: list[list[tuple[str, str]]], lang: str, domain: str) -> Tagged:
    pieces: list[str] = []
    length, spans, mentions = 0, [], []
    for tagged in sentences:
        words: list[Span] = []
        for word, _ in tagged:
            touches = words and (_CLOSING.fullmatch(word) or re.fullmatch(r"\s?(?:[(\[]|\w{1,2}['’])", pieces[-1]))
            pieces.append(("" if touches else " " if words else "\n") + word)
            length += len(pieces[-1])
            words.append((length - len(word), length))
        spans.append(tuple(words))
        mentions += [span_of(words, each) for each in ranges_from_tags(tag for _, tag in tagged)]
    return Document(id, "".join(pieces), lang, domain, tuple(spans)), tuple(mentions)


def read_conll(path: Path, id: str, lang: str, domain: str) -> Iterator[Tagged]:
    """A line that starts with -DOCSTART- or "# newdoc" begins a new document."""
    documents: list[list[list[tuple[int, str]]]] = [[[]]]
    for number, line in enumerate(map(str.strip, cleaned(read_text(path)).split("\n")), start=1):
        if line.startswith(("-DOCSTART-", "# newdoc")):
            documents.append([[]])
        elif line.strip(";,"):
            documents[-1][-1].append((number, line))
        else:
            documents[-1].append([])
    parsed = [
        sentences for blocks in documents if (sentences := [own for lines in blocks if (own := _sentence(lines, path))])
    ]
    for number, sentences in enumerate(parsed):
        yield _document(f"{id}#{number}" if len(parsed) > 1 else id, sentences, lang, domain)
