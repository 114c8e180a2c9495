"""EmbedRank (Bennani-Smires et al., 2018): the candidates nearest to their document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from atedata.documents import Document
from atedata.method import Account
from atemodels.candidates import Candidate
from atemodels.embedding import Embedder
from atemodels.hub import revision
from atemodels.ranking import CandidateRanker


@dataclass(kw_only=True)
class EmbedRank(CandidateRanker):
    version: ClassVar[int] = 1

    model: str

    def inputs(self) -> dict[str, str]:
        return {self.model: revision(self.model)}

    def account(self) -> Account:
        return Account(self.model)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(self.model)

    def weights(self, document: Document, candidates: list[Candidate]) -> Sequence[float]:
        return list(self._embedder.fresh([own.text for own in candidates]) @ self._embedder.fresh([document.text])[0])
