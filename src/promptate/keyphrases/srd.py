"""SRD (Zhao et al.): present and absent keyphrases as JSON, with demonstrations from a source corpus."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from atedata.documents import Corpus, Document, term_key
from atedata.errors import require_between
from atedata.keyphrases import Keyphrases
from atedata.matching import TermMatcher
from atedata.segmenting import chunks, raw_document
from atedata.stems import StemmedText, stemmed
from promptate.asking import Passage
from promptate.fewshot import FewShotMethod
from promptate.formats import Reading
from promptate.keyphrases.chunked import ChunkedMethod, Lists
from promptate.keyphrases.lists import read_json
from promptate.llm.messages import Reply, Request
from promptate.retrieval.evaluator import Shown
from promptate.retrieval.pool import Demonstration

_STRINGS = {"type": "array", "items": {"type": "string"}}
_SCHEMA = {
    "type": "object",
    "properties": {"present": _STRINGS, "absent": _STRINGS},
    "required": ["present", "absent"],
    "additionalProperties": False,
}


@dataclass(kw_only=True)
class Srd(FewShotMethod, ChunkedMethod):
    version: ClassVar[int] = 1
    templates: ClassVar[str] = "srd"

    shots: int
    # A longer source document is shown by its first chunk of this many words.
    example_words: int

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("method.shots", self.shots, 1, whole=True)
        require_between("method.example_words", self.example_words, 20, whole=True)

    @property
    def counts(self) -> tuple[int, int]:
        return self.shots, 0

    def pool_settings(self) -> object:
        return self.example_words

    def labelled(self, corpus: Corpus) -> Iterator[Demonstration]:
        gold = corpus.annotation
        matcher = TermMatcher(() if isinstance(gold, Keyphrases) else gold.terms)
        for document in corpus.documents:
            for words in chunks(document, self.example_words)[: 1 if isinstance(gold, Keyphrases) else None]:
                text = document.text_of(words)
                found = (key for key, _ in matcher.find(document.text, words))
                phrases = list(
                    dict.fromkeys(map(term_key, gold.phrases(document)) if isinstance(gold, Keyphrases) else found)
                )
                source = StemmedText(text)
                present = [phrase for phrase in phrases if source.find(stemmed(phrase))]
                answer = {"present": present, "absent": [phrase for phrase in phrases if phrase not in present]}
                if phrases:
                    yield Demonstration(text, document.domain, phrases, json.dumps(answer, ensure_ascii=False))

    def units(self, document: Document) -> list[str]:
        return [document.text_of(words) for words in chunks(document, self.chunk_words)]

    def request(self, template: str, passage: Passage, values: Mapping[str, Any]) -> Request:
        return replace(super().request(template, passage, values), schema=_SCHEMA, opening='{"present": ["')

    def read(self, template: str, reply: Reply) -> Reading:
        return read_json(reply.text)

    def _answer_with(self, passages: list[Passage], shown: Shown) -> Lists:
        return self.step("instruction", passages, lambda passage: {"demonstrations": shown[passage.origin]})

    def answer(self, passages: list[Passage]) -> Lists:
        return self._answer_with(passages, self.choose([passage.text for passage in passages]))

    def trial_answers(self, asked: Sequence[tuple[str, str]], shown: Shown) -> list[list[str]]:
        documents = [raw_document("trial", text, "", domain) for text, domain in asked]
        passages = [Passage(each, chunks(each, len(each.text))[0], number) for number, each in enumerate(documents)]
        self._failures = {"trial": []}
        return list(self._answer_with(passages, shown).values())
