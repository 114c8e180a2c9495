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


@dataclass(kw_only=True)
class Llm(ABC):
    provenance: ClassVar[str] = "measured"
    notes: ClassVar[tuple[str, ...]] = ()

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
        return (digest(settings, request.messages, self._token_limit(request)) for request in requests)

    def _token_limit(self, request: Request) -> int | None:
        return self.max_tokens

    def remember_too_long(self, request: Request) -> None:
        self._cache.put(next(self._keys([request])), Refusal("too long for the model", too_long=True))

    def complete(self, requests: Sequence[Request]) -> list[Outcome]:
        keys = list(self._keys(requests))
        distinct = dict(zip(keys, requests, strict=True))
        outcomes = {key: outcome for key in distinct if (outcome := self._cache.get(key))}
        missing = [key for key in distinct if key not in outcomes]
        if missing:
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
