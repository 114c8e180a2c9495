"""Present and absent keyphrases from one question, as Martinez-Cruz et al. (2023) asked ChatGPT."""

from dataclasses import dataclass
from typing import ClassVar

from promptate.asking import Passage
from promptate.keyphrases.chunked import ChunkedMethod, Lists


@dataclass(kw_only=True)
class Generation(ChunkedMethod):
    version: ClassVar[int] = 1
    templates: ClassVar[str] = "generation"

    def answer(self, passages: list[Passage]) -> Lists:
        return self.step("instruction", passages, lambda _: {})
