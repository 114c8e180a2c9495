"""MAPEX (Zhang et al.): recruit an expert, list candidates, add topics or knowledge, re-rank, and tidy."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from atedata.abbreviations import abbreviations
from atedata.documents import Document
from atedata.errors import require_between
from atedata.method import Phrase
from atedata.phrases import placed
from atedata.stems import stemmed
from promptate.answers import THINKING
from promptate.asking import Passage
from promptate.formats import Flaw, Reading
from promptate.keyphrases.chunked import ChunkedMethod, Lists
from promptate.keyphrases.knowledge import DefinitionFile
from promptate.keyphrases.wikipedia import Wikipedia
from promptate.llm.messages import Refusal, Reply

_ROLE = re.compile(r"(?:.*?\bRole\W*:)?[\s*\['\"]*(?:an? )?(.*?)(?:[.,:(\]\n*]|\bReason\b|\Z)", re.I | re.DOTALL)
_LONGEST_ROLE = 8
# The usual length of a definition, for a dry run.
_STAND_IN_DEFINITION = "word " * 40


@dataclass(kw_only=True)
class Mapex(ChunkedMethod):
    version: ClassVar[int] = 1
    templates: ClassVar[str] = "mapex"

    # A document of this many tokens or more takes the topic path, and a shorter one the knowledge path.
    route_tokens: int
    expert: bool
    topics: bool
    # wikipedia, a file of definitions, or none.
    knowledge: str | None
    wikipedia: Wikipedia
    rerank: bool
    drop_redundant: bool
    unify_abbreviations: bool
    drop_absent: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("method.route_tokens", self.route_tokens, 0, whole=True)
        self.knowledge = str(self.knowledge) if self.knowledge not in (None, False, "none") and self.rerank else None

    @cached_property
    def _file(self) -> DefinitionFile | None:
        return (
            None
            if self.knowledge in (None, "wikipedia")
            else DefinitionFile.read(Path(str(self.knowledge)).expanduser())
        )

    def inputs(self) -> dict[str, str]:
        return super().inputs() | ({"definitions": self._file.digest} if self._file else {})

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._file:
            self._file.write(folder / "definitions.tsv")

    def load(self, folder: Path) -> None:
        super().load(folder)
        if self.knowledge not in (None, "wikipedia"):
            self._file = DefinitionFile.read(folder / "definitions.tsv")

    def read(self, template: str, reply: Reply) -> Reading:
        if template != "recruiter":
            return super().read(template, reply)
        role = _ROLE.match(THINKING.sub("", reply.text).strip())
        if role and 0 < len(role[1].split()) <= _LONGEST_ROLE:
            return Reading(phrases=[role[1].strip(" '\"")])
        return Reading(flaws={Flaw.UNREADABLE})

    def _definitions(self, passages: list[Passage], candidates: Lists) -> dict[int, dict[str, str]]:
        definitions: dict[int, dict[str, str]] = {}
        for lang in {passage.document.lang for passage in passages} if self.knowledge else ():
            own = [passage for passage in passages if passage.document.lang == lang]
            wanted = list(dict.fromkeys(phrase for passage in own for phrase in candidates[passage.origin]))
            found: Mapping[str, str | Refusal]
            if self._file:
                found = self._file.look_up(wanted)
            else:
                found = (
                    dict.fromkeys(wanted, _STAND_IN_DEFINITION)
                    if self.llm.rehearsing
                    else self.wikipedia.look_up(wanted, lang)
                )
            for passage in own:
                results = {phrase: found[phrase] for phrase in candidates[passage.origin] if phrase in found}
                definitions[passage.origin] = {key: text for key, text in results.items() if isinstance(text, str)}
                for refusal in {each for each in results.values() if isinstance(each, Refusal)}:
                    self.fail(passage, refusal)
        return definitions

    def answer(self, passages: list[Passage]) -> Lists:
        documents = {passage.document.id: passage.document for passage in passages}
        is_long = {id: self.llm.count_tokens(each.text) >= self.route_tokens for id, each in documents.items()}
        short = [passage for passage in passages if not is_long[passage.document.id]]
        long = [passage for passage in passages if is_long[passage.document.id]]
        if short and self.knowledge == "wikipedia":
            self.wikipedia.check(self.private)

        # A document's expert is recruited from its first chunk.
        firsts = list({passage.document.id: passage for passage in reversed(passages)}.values())[::-1]
        recruited = self.step("recruiter", firsts, lambda _: {}) if self.expert else {}
        roles = {passage.document.id: next(iter(recruited.get(passage.origin, [])), None) for passage in firsts}
        candidates = self.step("extractor", passages, lambda _: {})

        def values(passage: Passage) -> dict[str, Any]:
            return {"role": roles[passage.document.id]}

        for origin, topics in (self.step("topics", long, values) if self.topics else {}).items():
            candidates[origin] += [topic for topic in topics if topic not in candidates[origin]]
        if not self.rerank:
            return candidates
        definitions = self._definitions(short, candidates)

        def with_candidates(passage: Passage) -> dict[str, Any]:
            known = {"candidates": candidates[passage.origin], "definitions": definitions.get(passage.origin, {})}
            return values(passage) | known | {"is_long": is_long[passage.document.id]}

        return self.step("rerank", [passage for passage in passages if candidates[passage.origin]], with_candidates)

    def phrases(self, document: Document, scores: dict[str, float]) -> list[Phrase]:
        if self.drop_redundant:
            scores = _without_redundant(scores)
        if self.unify_abbreviations:
            scores = _with_long_forms(scores, document.text)
        return placed(document, scores, keep_absent=self.for_keyphrases and not self.drop_absent)


def _without_redundant(scores: dict[str, float]) -> dict[str, float]:
    """A phrase is redundant if it has the stems of a better one in another order, or is one word of a better one."""
    kept: dict[str, float] = {}
    covered: set[frozenset[str]] = set()
    for phrase, score in scores.items():
        if (stems := frozenset(stemmed(phrase).split())) not in covered:
            kept[phrase] = score
            covered |= {stems, *(frozenset([stem]) for stem in stems)}
    return kept


def _with_long_forms(scores: dict[str, float], text: str) -> dict[str, float]:
    """An abbreviation that the text defines, alone or beside its long form, becomes the long form."""
    long_forms = {
        stemmed(spelling): long
        for short, long in abbreviations(text)
        for spelling in (short, long, f"{long} {short}", f"{short} {long}")
    }
    unified: dict[str, float] = {}
    for phrase, score in scores.items():
        unified.setdefault(long_forms.get(stemmed(phrase), phrase), score)
    return unified
