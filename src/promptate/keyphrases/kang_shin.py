"""The four zero-shot strategies of Kang and Shin (2025)."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from atedata.documents import Document, term_key
from atedata.errors import require_between, require_one_of
from atedata.method import Phrase
from atedata.stems import stemmed
from atemodels.candidates import find_candidates
from promptate.asking import Passage
from promptate.keyphrases.chunked import ChunkedMethod, Lists

_SOURCES = {(True, True): "both", (True, False): "vanilla", (False, True): "candidate", (False, False): "new"}


@dataclass(kw_only=True)
class KangShin(ChunkedMethod):
    version: ClassVar[int] = 1
    templates: ClassVar[str] = "kang_shin"

    strategy: str
    # Given by every strategy but vanilla, unless it is None.
    role: str | None
    word: str
    # How many phrases a choice from candidates asks for, and how many of those hybrid adds to the vanilla answer.
    top: int
    added: int
    tagger: str | None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_one_of("method.strategy", self.strategy, ["vanilla", "role", "candidate", "hybrid"])
        require_between("method.top", self.top, 1, whole=True)
        require_between("method.added", self.added, 1, whole=True)
        self._proposed: dict[str, tuple[set[str], set[str]]] = {}

    def _values(self, **more: Any) -> Mapping[str, Any]:
        return {"role": None if self.strategy == "vanilla" else self.role, "word": self.word, "candidates": [], **more}

    def _choose_nouns(self, passages: list[Passage], top: int) -> Lists:
        documents = {passage.document.id: passage.document for passage in passages}
        mentions = {
            id: sorted(
                (span[0], term_key(own.text)) for own in find_candidates(each, self.tagger) for span in own.spans
            )
            for id, each in documents.items()
        }

        def nouns(passage: Passage) -> list[str]:
            own = mentions[passage.document.id]
            first, stop = (bisect_left(own, (offset, "")) for offset in (passage.words[0][0], passage.words[-1][1]))
            return list(dict.fromkeys(key for _, key in own[first:stop]))

        asked = [passage for passage in passages if nouns(passage)]
        return self.step("candidate", asked, lambda passage: self._values(top=top, candidates=nouns(passage)))

    def answer(self, passages: list[Passage]) -> Lists:
        if self.strategy == "candidate":
            return self._choose_nouns(passages, self.top)
        free = self.step("vanilla", passages, lambda _: self._values())
        if self.strategy != "hybrid":
            return free
        chosen = {origin: own[: self.added] for origin, own in self._choose_nouns(passages, self.added).items()}
        self._proposed = {}
        for passage in passages:
            proposed = self._proposed.setdefault(passage.document.id, (set(), set()))
            for stems, lists in zip(proposed, (free, chosen), strict=True):
                stems.update(map(stemmed, lists.get(passage.origin, [])))
        joined = {origin: own + chosen.get(origin, []) for origin, own in free.items()}
        asked = [passage for passage in passages if joined[passage.origin]]
        return self.step("hybrid", asked, lambda passage: self._values(top=self.top, candidates=joined[passage.origin]))

    def phrases(self, document: Document, scores: dict[str, float]) -> list[Phrase]:
        phrases = super().phrases(document, scores)
        if document.id not in self._proposed:
            return phrases
        free, chosen = self._proposed[document.id]
        return [
            replace(own, source=_SOURCES[stemmed(own.text) in free, stemmed(own.text) in chosen]) for own in phrases
        ]
