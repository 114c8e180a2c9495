"""Few-shot prompting, a sentence at a time."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from atedata.documents import Document, Span, term_key
from atedata.errors import UserError, require_one_of
from atedata.examples import choose_examples
from atedata.matching import LooseText, TermMatcher, is_wordlike
from atedata.method import Account, Method, Phrase, Prediction, Task
from atedata.storage import digest
from atedata.tags import span_of
from promptate.answers import isolate_answer
from promptate.asking import Passage, ask, usage
from promptate.dialogue import Dialogue
from promptate.formats import FORMATS, Flaw
from promptate.llm.base import Llm
from promptate.llm.messages import Refusal, Request

# A recording with fewer well-formed answers than this share is of another format.
_LEAST_READABLE = 0.2


@dataclass(kw_only=True)
class PromptAte(Method):
    version: ClassVar[int] = 1

    format: str
    # train: from the training domains. in_domain: test sentences, as in the paper, but taken out of the scoring.
    demonstrations: str
    # A folder of templates that replace the shipped ones.
    prompts: str | None
    llm: Llm
    seed: int

    def __post_init__(self) -> None:
        require_one_of("method.format", self.format, FORMATS)
        require_one_of("method.demonstrations", self.demonstrations, ["train", "in_domain"])
        self._metrics: dict[str, float] = {}

    @cached_property
    def _dialogue(self) -> Dialogue:
        return Dialogue(self.prompts)

    @property
    def wants_in_domain_examples(self) -> bool:
        return self.demonstrations == "in_domain"

    def inputs(self) -> dict[str, str]:
        return {"prompts": digest(self._dialogue.sources), **self.llm.inputs()}

    def fit(self, task: Task) -> None:
        self.llm.check_task({"lang": task.lang, "gold": task.gold, "format": self.format})
        corpora = [corpus for corpus in task.train if corpus.lang == task.lang] or task.train
        demonstrations = [
            {
                "sentence": " ".join(example.words),
                "domain": example.document.domain,
                "output": FORMATS[self.format].write(example.words, example.mentions),
            }
            for example in choose_examples(corpora, self.seed)
        ]
        self._values: dict[str, Any] = {"gold": task.gold, "format": self.format, "demonstrations": demonstrations}

    def save(self, folder: Path) -> None:
        folder.mkdir()
        (folder / "demonstrations.json").write_text(json.dumps(self._values, indent=2), encoding="utf-8")
        for name, source in self._dialogue.sources.items():
            (folder / name).write_text(source, encoding="utf-8")

    def load(self, folder: Path) -> None:
        self._values = json.loads((folder / "demonstrations.json").read_text(encoding="utf-8"))
        self._dialogue = Dialogue(str(folder))

    def account(self) -> Account:
        return Account(self.llm.model_name, self._metrics, self.llm.provenance, self.llm.notes)

    def request(self, passage: Passage) -> Request:
        document, sentence = passage.document, " ".join(passage.document.words(passage.words))
        values = {**self._values, "sentence": sentence, "domain": document.domain, "lang": document.lang}
        # Enough for a marked copy at two characters to a token.
        return Request(self._dialogue.messages(values), sentence, answer_tokens=24 + len(sentence.encode()) // 2)

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        passages = [Passage(document, sentence) for document in documents for sentence in document.sentences]
        answered = ask(self.llm, passages, self.request)
        spans: dict[str, set[Span]] = {document.id: set() for document in documents}
        failures: dict[str, list[str]] = {document.id: [] for document in documents}
        counts: Counter[str] = Counter()
        unfit = 0
        for passage, outcome in answered:
            if isinstance(outcome, Refusal):
                start, end = span_of(passage.words, (0, len(passage.words)))
                failures[passage.document.id].append(f"characters {start}-{end}: {outcome.reason}")
                continue
            found, flaws = self._read(outcome.text, passage)
            spans[passage.document.id].update(found)
            counts.update([*flaws, "any"] if flaws else [])
            unfit += bool(flaws & {Flaw.UNREADABLE, Flaw.LOOSE_LIST})
        if self.llm.provenance == "replayed" and unfit > (1 - _LEAST_READABLE) * len(answered):
            raise UserError(f"the recording does not fit: {unfit} of its replies are not in the {self.format} format")
        self._metrics = usage([outcome for _, outcome in answered])
        self._metrics |= {f"malformed/{kind}": counts[kind] for kind in ("any", *Flaw)}
        return _predictions(documents, spans, failures)

    def _read(self, reply: str, passage: Passage) -> tuple[list[Span], set[Flaw]]:
        """Where the reply's terms are in the text. Those that are not in the sentence are dropped."""
        if not reply.strip():
            return [], {Flaw.EMPTY}
        text, words = passage.document.text, passage.document.words(passage.words)
        answer, has_more = isolate_answer(reply, " ".join(words))
        reading = FORMATS[self.format].read(answer, words)
        flaws = reading.flaws | ({Flaw.EXTRA_TEXT} if has_more else set())
        spans = [span_of(passage.words, word_range) for word_range in reading.ranges]
        sentence = LooseText(text, span_of(passage.words, (0, len(words))))
        for phrase in filter(is_wordlike, reading.phrases):
            spans += (places := sentence.find(phrase))
            if not places:
                flaws.add(Flaw.NOT_IN_SENTENCE)
        return [span for span in spans if is_wordlike(text[slice(*span)])], flaws


def _predictions(
    documents: Sequence[Document], spans: dict[str, set[Span]], failures: dict[str, list[str]]
) -> list[Prediction]:
    """A term's score is the share of its occurrences that the model named."""
    by_term: list[dict[str, list[Span]]] = []
    named: Counter[str] = Counter()
    for document in documents:
        by_term.append({})
        for span in sorted(spans[document.id]):
            by_term[-1].setdefault(key := term_key(document.text[slice(*span)]), []).append(span)
            named[key] += 1
    occurrences = TermMatcher(named).count(documents)
    return [
        Prediction.ranked(
            document.id,
            (
                Phrase(document.text[slice(*own[0])], named[key] / max(named[key], occurrences[key]), tuple(own))
                for key, own in terms.items()
            ),
            failures[document.id],
        )
        for document, terms in zip(documents, by_term, strict=True)
    ]
