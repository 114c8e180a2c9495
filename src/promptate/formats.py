"""The paper's three output formats: writing a demonstration's answer, and reading a model's."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from atedata.tags import WordRange, ranges_from_tags, tags_from_ranges


class Flaw(StrEnum):
    """The kinds of malformed reply. One reply can have several."""

    EMPTY = auto()
    UNREADABLE = auto()
    EXTRA_TEXT = auto()
    WRONG_LENGTH = auto()
    LOOSE_LIST = auto()
    UNFINISHED_LIST = auto()
    UNMATCHED_MARKER = auto()
    NOT_IN_SENTENCE = auto()


@dataclass
class Reading:
    """Terms by their place in the sentence, or in the model's spelling and still to be found there."""

    ranges: list[WordRange] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    flaws: set[Flaw] = field(default_factory=set)


class OutputFormat(ABC):
    @abstractmethod
    def write(self, words: Sequence[str], mentions: Sequence[WordRange]) -> str: ...

    @abstractmethod
    def read(self, answer: str, words: Sequence[str]) -> Reading: ...


class IobFormat(OutputFormat):
    _LABEL = r"(?<![^\W_])[BIO](?:-[A-Za-z]+)?(?![^\W_])"
    _RUN = re.compile(rf"{_LABEL}(?:[\s,'\"]+{_LABEL})*")

    def write(self, words: Sequence[str], mentions: Sequence[WordRange]) -> str:
        return " ".join(tags_from_ranges(mentions, len(words)))

    def read(self, answer: str, words: Sequence[str]) -> Reading:
        # A lone letter in prose, as in "I found no terms", is not a label.
        runs = (run for run in self._RUN.findall(answer) if len(run) > 1 or run == answer.strip("'\"`[]. \n"))
        tags = [label[0] for label in re.findall(self._LABEL, next(runs, ""))]
        if not tags:
            return Reading(flaws={Flaw.UNREADABLE})
        flaws = set() if len(tags) == len(words) else {Flaw.WRONG_LENGTH}
        return Reading(ranges=ranges_from_tags(tags[: len(words)]), flaws=flaws)


class ListFormat(OutputFormat):
    # A quote closes an item only before a comma or the list's end, so apostrophes inside are safe.
    _ITEM = re.compile(
        r"""\s*(?:["“](?P<double>(?:\\.|[^\\\n])*?)["”]|['‘](?P<single>(?:\\.|[^\\\n])*?)['’]"""
        r"""|(?P<bare>(?!["'“‘\s])(?:[^,\]\n]|(?<=\d),(?=\d))*))\s*(?P<end>[,\]])"""
    )
    _BULLET = re.compile(r"(?:\A|\n| {4})\s*(?:[-*•]|\d+[.)]) +(.+?)(?=\n| {4}|\Z)")
    _NOTHING = re.compile(r"\W*(?:none|n/a|no terms?\b.*|there (?:are|is) no\b.*)\W*", re.IGNORECASE | re.DOTALL)

    def write(self, words: Sequence[str], mentions: Sequence[WordRange]) -> str:
        return json.dumps(list(dict.fromkeys(" ".join(words[slice(*m)]) for m in mentions)), ensure_ascii=False)

    def read(self, answer: str, words: Sequence[str]) -> Reading:
        bracket, bullet = answer.find("["), self._BULLET.search(answer)
        if bullet and (bracket < 0 or bullet.start() < bracket):
            return self._loose(self._BULLET.findall(answer))
        if bracket >= 0:
            return self._bracketed(answer, bracket)
        if self._NOTHING.fullmatch(answer):
            return self._loose([])
        items = re.split(r"[;\n]|,(?!\d)|(?<!\d),", answer.rpartition(":")[2])
        # Prose, a copy of the sentence or another format.
        if "@@" in answer or any(len(item.split()) > 8 for item in items):
            return Reading(flaws={Flaw.UNREADABLE})
        return self._loose(items)

    def _loose(self, items: list[str]) -> Reading:
        return Reading(phrases=[item.strip("*`'\"“”. \t\r") for item in items], flaws={Flaw.LOOSE_LIST})

    def _bracketed(self, answer: str, bracket: int) -> Reading:
        try:
            items = json.JSONDecoder().raw_decode(answer, bracket)[0]
            if all(isinstance(item, str) for item in items):
                return Reading(phrases=items)
        except (ValueError, RecursionError):
            pass
        reading, position = Reading(), bracket + 1
        while item := self._ITEM.match(answer, position):
            if item["bare"]:
                reading.flaws.add(Flaw.LOOSE_LIST)
            text = item["double"] or item["single"] or (item["bare"] or "").strip("['\" ")
            reading.phrases.append(re.sub(r"\\(['\"])", r"\1", text))
            if item["end"] == "]":
                return reading
            position = item.end()
        # The last item may be half a term.
        reading.flaws.add(Flaw.UNFINISHED_LIST)
        return reading


class MarkupFormat(OutputFormat):
    # Models also close a term with a second @@ that touches its last word.
    _TERM = re.compile(r"@@((?:(?!@@|##).)+?)(?:##|(?<=\S)@@(?!\w))")

    def write(self, words: Sequence[str], mentions: Sequence[WordRange]) -> str:
        marked = list(words)
        for first, stop in mentions:
            marked[first] = "@@" + marked[first]
            marked[stop - 1] += "##"
        return " ".join(marked)

    def read(self, answer: str, words: Sequence[str]) -> Reading:
        reading = Reading(phrases=self._TERM.findall(answer))
        if re.search("@@|##", self._TERM.sub("", answer)):
            reading.flaws.add(Flaw.UNMATCHED_MARKER)
        elif not reading.phrases and not _copies(answer, " ".join(words)):
            reading.flaws.add(Flaw.UNREADABLE)
        return reading


def _copies(answer: str, sentence: str) -> bool:
    wanted = set(re.findall(r"\w+", sentence.lower()))
    return 2 * len(wanted.intersection(re.findall(r"\w+", answer.lower()))) >= len(wanted)


FORMATS: dict[str, OutputFormat] = {"iob": IobFormat(), "list": ListFormat(), "markup": MarkupFormat()}
