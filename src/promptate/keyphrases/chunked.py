"""A document is asked about in chunks, in one step or several, and the chunks' answers are merged by rank."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from atedata.documents import Document
from atedata.errors import ImpossibleCombination, require_between
from atedata.method import Phrase, Prediction
from atedata.phrases import merged_by_rank, placed
from atedata.segmenting import chunks
from promptate.asking import Passage, ask
from promptate.dialogue import turns
from promptate.formats import Reading
from promptate.keyphrases.lists import read_list
from promptate.llm.messages import Refusal, Reply, Request
from promptate.prompted import PromptedMethod

# By the `origin` of each passage.
Lists = dict[int, list[str]]


@dataclass(kw_only=True)
class ChunkedMethod(PromptedMethod):
    # Punctuation marks count as words.
    chunk_words: int
    answer_tokens: int

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("method.chunk_words", self.chunk_words, 20, whole=True)
        require_between("method.answer_tokens", self.answer_tokens, 1, whole=True)
        if self.llm.provenance == "replayed":
            raise ImpossibleCombination(f"llm=replay has replies to sentences, and cannot answer for {self.name}")

    @abstractmethod
    def answer(self, passages: list[Passage]) -> Lists: ...

    def request(self, template: str, passage: Passage, values: Mapping[str, Any]) -> Request:
        document = passage.document
        values = {"step": template, "text": passage.text, "domain": document.domain, "lang": document.lang, **values}
        instruction, message = (self.dialogue.render(name, values) for name in (template, "document"))
        return Request(turns(("system", instruction), ("user", message)), passage.text, self.answer_tokens)

    def read(self, template: str, reply: Reply) -> Reading:
        return read_list(reply.text, reply.cut_off)

    def step(self, template: str, passages: Sequence[Passage], values: Callable[[Passage], Mapping[str, Any]]) -> Lists:
        parts: dict[int, list[list[str]]] = {passage.origin: [] for passage in passages}
        for passage, outcome in ask(self.llm, passages, lambda each: self.request(template, each, values(each))):
            if isinstance(outcome, Refusal):
                self.fail(passage, outcome)
                continue
            reading = self.read(template, outcome)
            self.count_flaws(reading.flaws)
            parts[passage.origin].append(reading.phrases)
        return {origin: list(merged_by_rank(own)) for origin, own in parts.items()}

    def fail(self, passage: Passage, refusal: Refusal) -> None:
        self._failures[passage.document.id].append(passage.failure(refusal))

    def phrases(self, document: Document, scores: dict[str, float]) -> list[Phrase]:
        # A term is always in the text.
        return placed(document, scores, keep_absent=self.for_keyphrases)

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        runs = [(document, words) for document in documents for words in chunks(document, self.chunk_words)]
        passages = [Passage(document, words, origin) for origin, (document, words) in enumerate(runs)]
        self._failures: dict[str, list[str]] = {document.id: [] for document in documents}
        answers = self.answer(passages)
        lists: dict[str, list[list[str]]] = {document.id: [] for document in documents}
        for passage in passages:
            lists[passage.document.id].append(answers.get(passage.origin, []))
        return [
            Prediction.ranked(each.id, self.phrases(each, merged_by_rank(lists[each.id])), self._failures[each.id])
            for each in documents
        ]
