"""YAKE (Campos et al., 2020), from its authors' package. That is under a GNU licence, so it is an extra."""

from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from typing import ClassVar

from atedata.documents import Document
from atedata.errors import UserError
from atedata.method import Phrase
from atedata.phrases import placed
from atemodels.ranking import NEAR_MISSES, Ranker


@dataclass(kw_only=True)
class Yake(Ranker):
    version: ClassVar[int] = 1

    max_words: int
    # A keyphrase this similar to a better one is dropped. Terms that look alike are all kept.
    similarity: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if not find_spec("yake"):
            raise UserError("YAKE is an extra: pip install yake")

    def inputs(self) -> dict[str, str]:
        return {"yake": version("yake")}

    def weigh(self, document: Document) -> list[Phrase]:
        from yake import KeywordExtractor

        top, similarity = (NEAR_MISSES * self.top, self.similarity) if self.for_keyphrases else (len(document.text), 1)
        extractor = KeywordExtractor(lan=document.lang, n=self.max_words, dedup_lim=similarity, top=top)
        weights = {phrase: -float(cost) for phrase, cost in extractor.extract_keywords(document.text)}
        return placed(document, weights, keep_absent=False)
