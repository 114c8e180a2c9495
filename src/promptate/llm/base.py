"""What every back end takes and returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from tqdm import tqdm

from atedata.errors import require_between
from atedata.storage import digest
from promptate.llm.cache import ReplyCache
from promptate.llm.messages import Outcome, Refusal, Reply, Request

_BYTES_PER_TOKEN = 4
_TOKENS_PER_TURN = 5


@dataclass(kw_only=True)
class Llm(ABC):
    provenance: ClassVar[str] = "measured"
    notes: ClassVar[tuple[str, ...]] = ()

    # Per million tokens.
    input_price: float | None = None
    output_price: float | None = None
    # Count what would be asked, and ask nothing.
    rehearsing: bool = field(default=False, init=False, compare=False)
    # What `ask` has had from this model.
    outcomes: list[Outcome] = field(default_factory=list, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if (self.input_price, self.output_price) != (None, None):
            require_between("llm.input_price", self.input_price, 0)
            require_between("llm.output_price", self.output_price, 0)

    def count_tokens(self, text: str) -> int:
        """An estimate, where the tokenizer is not at hand."""
        return -(-len(text.encode()) // _BYTES_PER_TOKEN)

    def prompt_tokens(self, request: Request) -> int:
        return sum(self.count_tokens(message["content"]) + _TOKENS_PER_TURN for message in request.messages)

    def cost(self, reply: Reply) -> float:
        return (
            reply.prompt_tokens * (self.input_price or 0) + reply.completion_tokens * (self.output_price or 0)
        ) / 1e6

    def usage(self) -> dict[str, float]:
        """Totals count every reply at what it first cost; `new_*` is what this run paid."""
        replies = [outcome for outcome in self.outcomes if isinstance(outcome, Reply)]
        totals = {
            "requests": len(self.outcomes),
            "refused": len(self.outcomes) - len(replies),
            "cut_off": sum(reply.cut_off for reply in replies),
            "reply_seconds": sum(reply.seconds for reply in replies),
            "new_replies": sum(reply.fresh for reply in replies),
        }
        for prefix, own in {"": replies, "new_": [reply for reply in replies if reply.fresh]}.items():
            totals[f"{prefix}prompt_tokens"] = sum(reply.prompt_tokens for reply in own)
            totals[f"{prefix}completion_tokens"] = sum(reply.completion_tokens for reply in own)
            if self.input_price is not None:
                totals[f"{prefix}cost"] = sum(map(self.cost, own))
        return {f"llm/{name}": value for name, value in totals.items()}

    @property
    @abstractmethod
    def model_name(self) -> str: ...

    def inputs(self) -> dict[str, str]:
        """What decides the replies but is not a setting, such as a model's revision."""
        return {}

    def check_task(self, task: Mapping[str, str]) -> None:
        """Refuse a task that this back end cannot answer."""
        return

    def remember_too_long(self, request: Request) -> None:
        """Called once a request's parts have been answered, so that a repeat goes straight to them."""
        return

    @abstractmethod
    def complete(self, requests: Sequence[Request]) -> list[Outcome]: ...


@dataclass(kw_only=True)
class GeneratingLlm(Llm):
    """A real model. Each reply is cached as it arrives, and the same request is never made twice."""

    model: str
    # 0 is greedy; None leaves it to the model.
    temperature: float | None
    max_tokens: int | None
    # Counts only when sampling.
    seed: int = field(compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.model = str(self.model)
        if self.temperature is not None:
            require_between("llm.temperature", self.temperature, 0)
            self.temperature = float(self.temperature)
        if self.max_tokens is not None:
            require_between("llm.max_tokens", self.max_tokens, 1, whole=True)
        self._cache = ReplyCache()

    @property
    def model_name(self) -> str:
        return self.model

    @property
    def sampling_seed(self) -> int | None:
        return None if self.temperature == 0 else self.seed

    @abstractmethod
    def _identity(self) -> object:
        """The endpoint and whatever else, beyond this class's settings, can change a reply."""

    @abstractmethod
    def _generate(self, requests: Sequence[Request], deliver: Callable[[int, Outcome], None]) -> None:
        """Call `deliver` once for each request's index, from any thread."""

    def _keys(self, requests: Sequence[Request]) -> Iterator[str]:
        settings = digest(self._identity(), self.model, self.temperature, self.sampling_seed)
        for request in requests:
            form = [request.schema, request.opening] if request.schema else []
            yield digest(settings, request.messages, self._token_limit(request), *form)

    def stand_in(self, request: Request) -> Reply:
        """As long as a proper answer can be, and a list of phrases, so that later steps have prompts of real size."""
        words = request.subject.split()[:30]
        text = "; ".join(" ".join(words[start : start + 2]) for start in range(0, len(words), 2))
        return Reply(text, self.prompt_tokens(request), self.max_tokens or request.answer_tokens)

    def _token_limit(self, request: Request) -> int | None:
        return self.max_tokens

    def remember_too_long(self, request: Request) -> None:
        self._cache.put(next(self._keys([request])), Refusal("too long for the model", too_long=True))

    def complete(self, requests: Sequence[Request]) -> list[Outcome]:
        keys = list(self._keys(requests))
        distinct = dict(zip(keys, requests, strict=True))
        outcomes = {key: outcome for key in distinct if (outcome := self._cache.get(key))}
        missing = [key for key in distinct if key not in outcomes]
        if self.rehearsing:
            outcomes |= {key: self.stand_in(distinct[key]) for key in missing}
        elif missing:
            with tqdm(total=len(missing), desc=self.model, unit="reply", leave=False) as progress:

                def deliver(index: int, outcome: Outcome) -> None:
                    if isinstance(outcome, Reply):
                        self._cache.put(missing[index], outcome)
                    outcomes[missing[index]] = outcome
                    progress.update()

                self._generate([distinct[key] for key in missing], deliver)
        results = []
        for key in keys:
            results.append(outcome := outcomes[key])
            if isinstance(outcome, Reply):
                outcomes[key] = outcome.reused()
        return results
