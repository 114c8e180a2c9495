"""Few-shot prompting, a sentence at a time."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from atedata.documents import Corpus, Document, Span, term_key
from atedata.errors import ImpossibleCombination, UserError, require_one_of
from atedata.examples import Example, choose_examples, labelled_sentences
from atedata.matching import LooseText, TermMatcher, is_wordlike
from atedata.method import Phrase, Prediction, Task
from atedata.phrases import without_repeats
from atedata.tags import span_of
from promptate.answers import isolate_answer
from promptate.asking import Passage, ask
from promptate.dialogue import turns
from promptate.fewshot import FewShotMethod
from promptate.formats import FORMATS, Flaw
from promptate.llm.messages import Refusal, Request
from promptate.retrieval.evaluator import Shown
from promptate.retrieval.pool import Demonstration

# A recording with fewer well-formed answers than this share is of another format.
_LEAST_READABLE = 0.2
_TURNS = (("system", "system"), ("user", "question"), ("assistant", "confirmation"), ("user", "request"))
# Longer sentences, mostly tables, are not shown as demonstrations.
_LONGEST_EXAMPLE = 60


@dataclass(kw_only=True)
class PromptAte(FewShotMethod):
    version: ClassVar[int] = 1
    templates: ClassVar[str] = "promptate"
    # in_domain: test sentences, as in the paper, but taken out of the scoring.
    selectors: ClassVar[tuple[str, ...]] = (*FewShotMethod.selectors, "in_domain")

    format: str

    def __post_init__(self) -> None:
        super().__post_init__()
        require_one_of("method.format", self.format, FORMATS)
        if self.llm.provenance == "replayed" and self.demonstrations not in ("fixed", "in_domain"):
            raise ImpossibleCombination("a recording has its own demonstrations, so they cannot be chosen")

    @property
    def wants_in_domain_examples(self) -> bool:
        return self.demonstrations == "in_domain"

    @property
    def counts(self) -> tuple[int, int]:
        return 2, 1

    def pool_settings(self) -> object:
        return self.format

    def _demonstration(self, example: Example) -> Demonstration:
        words = example.words
        phrases = [term_key(example.document.text_of(example.sentence[slice(*each)])) for each in example.mentions]
        output = FORMATS[self.format].write(words, example.mentions)
        return Demonstration(" ".join(words), example.document.domain, phrases, output)

    def labelled(self, corpus: Corpus) -> Iterator[Demonstration]:
        return (
            self._demonstration(each) for each in labelled_sentences(corpus) if len(each.sentence) <= _LONGEST_EXAMPLE
        )

    def fixed_examples(self, corpora: Sequence[Corpus], count: int) -> list[Demonstration]:
        if self.demonstrations == "retriever+target":
            return super().fixed_examples(corpora, count)
        return list(
            map(
                self._demonstration, choose_examples(corpora if isinstance(corpora, tuple) else [corpora[0]], self.seed)
            )
        )

    def units(self, document: Document) -> list[str]:
        return [" ".join(document.words(sentence)) for sentence in document.sentences]

    def fit(self, task: Task) -> None:
        self.llm.check_task({"lang": task.lang, "gold": task.gold, "format": self.format})
        self._gold = task.gold if task.gold in ("nes", "keyphrases") else "ann"
        super().fit(task)

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / "guideline.json").write_text(json.dumps({"gold": self._gold}), encoding="utf-8")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._gold = json.loads((folder / "guideline.json").read_text(encoding="utf-8"))["gold"]

    def request(self, passage: Passage, shown: Sequence[Demonstration]) -> Request:
        document, sentence = passage.document, " ".join(passage.document.words(passage.words))
        values = {
            "gold": self._gold,
            "format": self.format,
            "demonstrations": [{"sentence": each.text, "domain": each.domain, "output": each.output} for each in shown],
            "sentence": sentence,
            "domain": document.domain,
            "lang": document.lang,
        }
        messages = turns(*((role, self.dialogue.render(name, values)) for role, name in _TURNS))
        # Enough for a marked copy at two characters to a token.
        return Request(messages, sentence, answer_tokens=24 + len(sentence.encode()) // 2)

    def _found(self, passages: list[Passage], shown: Shown) -> Iterator[tuple[Passage, list[Span] | Refusal]]:
        answered, unfit = ask(self.llm, passages, lambda passage: self.request(passage, shown[passage.origin])), 0
        for passage, outcome in answered:
            if isinstance(outcome, Refusal):
                yield passage, outcome
                continue
            spans, flaws = self._read(outcome.text, passage)
            self.count_flaws(flaws)
            unfit += bool(flaws & {Flaw.UNREADABLE, Flaw.LOOSE_LIST})
            yield passage, spans
        if self.llm.provenance == "replayed" and unfit > (1 - _LEAST_READABLE) * len(answered):
            raise UserError(f"the recording does not fit: {unfit} of its replies are not in the {self.format} format")

    def trial_answers(self, asked: Sequence[tuple[str, str]], shown: Shown) -> list[list[str]]:
        passages = [
            Passage(
                Document("trial", text, "", domain, ()),
                tuple(word.span() for word in re.finditer(r"\S+", text)),
                number,
            )
            for number, (text, domain) in enumerate(asked)
        ]
        answers: list[list[str]] = [[] for _ in asked]
        for passage, spans in self._found(passages, shown):
            if not isinstance(spans, Refusal):
                answers[passage.origin] += [passage.document.text[slice(*span)] for span in spans]
        return answers

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        places = [(document, sentence) for document in documents for sentence in document.sentences]
        passages = [Passage(document, sentence, origin) for origin, (document, sentence) in enumerate(places)]
        shown = self.choose([text for document in documents for text in self.units(document)])
        spans: dict[str, set[Span]] = {document.id: set() for document in documents}
        failures: dict[str, list[str]] = {document.id: [] for document in documents}
        for passage, found in self._found(passages, shown):
            if isinstance(found, Refusal):
                failures[passage.document.id].append(passage.failure(found))
            else:
                spans[passage.document.id].update(found)
        if self.for_keyphrases:
            return [_by_mentions(_predictions([document], spans, failures)[0]) for document in documents]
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


def _by_mentions(prediction: Prediction) -> Prediction:
    """A keyphrase's score is how often it was named, against the most named. Of equals, the earlier comes first."""
    most = max((len(phrase.spans) for phrase in prediction.phrases), default=1)
    phrases = (
        replace(each, score=len(each.spans) / most) for each in sorted(prediction.phrases, key=lambda each: each.spans)
    )
    return without_repeats(Prediction.ranked(prediction.id, phrases, prediction.failures))
