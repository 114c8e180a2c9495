"""Asking about runs of words, in parts where the whole is too long for the model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from atedata.documents import Document, Sentence
from atedata.errors import UserError
from promptate.llm.base import Llm
from promptate.llm.messages import Outcome, Refusal, Request

# If text this short does not fit, the instructions are to blame.
_SHORT_CHARACTERS = 60
# Halves overlap by this many words, so that a term at the cut is whole in one of them.
_OVERLAP = 4


class Passage(NamedTuple):
    document: Document
    words: Sentence
    # The number of the passage that was first asked about, which its halves keep.
    origin: int = 0

    @property
    def text(self) -> str:
        return self.document.text_of(self.words)

    def failure(self, refusal: Refusal) -> str:
        return f"characters {self.words[0][0]}-{self.words[-1][1]}: {refusal.reason}"


def ask(llm: Llm, passages: Sequence[Passage], phrase: Callable[[Passage], Request]) -> list[tuple[Passage, Outcome]]:
    requests = [phrase(passage) for passage in passages]
    answered, halves, divided = [], [], []
    for passage, request, outcome in zip(passages, requests, llm.complete(requests), strict=True):
        if isinstance(outcome, Refusal) and outcome.too_long:
            if len(request.subject) <= _SHORT_CHARACTERS:
                raise UserError(f"the prompt leaves no room for a sentence in {llm.model_name}: {outcome.reason}")
            if len(passage.words) > 1:
                middle = len(passage.words) // 2
                stop = middle + min(_OVERLAP, middle // 2)
                halves += [passage._replace(words=passage.words[:stop]), passage._replace(words=passage.words[middle:])]
                divided.append(request)
                continue
        answered.append((passage, outcome))
        llm.outcomes.append(outcome)
    if halves:
        answered += ask(llm, halves, phrase)
        for request in divided:
            llm.remember_too_long(request)
    return answered
