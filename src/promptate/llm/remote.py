"""Any OpenAI-compatible chat endpoint, many requests at a time."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import openai
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_before_delay, wait_random_exponential

from atedata.errors import UserError, require_between
from promptate.llm.base import GeneratingLlm
from promptate.llm.budget import Budget
from promptate.llm.faults import Fault, diagnose, rejects_schemas, retry_after
from promptate.llm.messages import Outcome, Refusal, Reply, Request

log = logging.getLogger("atebench.llm")

_CONNECT_SECONDS = 10
_BACKOFF = wait_random_exponential(multiplier=0.5, max=30)


class _Passing(Exception):
    """A fault that may go away."""


class _Cancelled(Exception):
    """Another request has stopped the run."""


@dataclass(kw_only=True)
class OpenAiLlm(GeneratingLlm):
    base_url: str | None
    # More fields for the request's body.
    extra: dict[str, Any]
    # The key is read from this variable and is never a setting, so that it cannot reach a file or W&B.
    api_key_env: str = field(compare=False)
    concurrency: int = field(compare=False)
    timeout: float = field(compare=False)
    deadline: float = field(compare=False)
    # The most that one command may spend, at the prices given.
    budget: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("llm.concurrency", self.concurrency, 1, 1000, whole=True)
        require_between("llm.timeout", self.timeout, 0.01)
        require_between("llm.deadline", self.deadline, 0)
        if not (str(self.api_key_env).isidentifier() and str(self.api_key_env).isupper()):
            raise UserError("llm.api_key_env is the name of an environment variable, in capitals, and not the key")
        self.base_url = str(self.base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1")
        self.base_url = self.base_url.rstrip("/")
        try:
            parts = urlsplit(self.base_url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise UserError("llm.base_url must be an address such as http://localhost:8000/v1")
        if parts.username or parts.password or parts.query:
            raise UserError(
                f"llm.base_url is recorded, so it must hold no key or query; put the key in {self.api_key_env}"
            )
        if self.budget is not None:
            require_between("llm.budget", self.budget, 0)
            if self.input_price is None:
                raise UserError("llm.budget needs llm.input_price and llm.output_price, per million tokens")
        self._budget = None if self.budget is None else Budget(self.budget)
        self._last_answer: float | None = None
        self._takes_schemas = True

    def inputs(self) -> dict[str, str]:
        return {} if self.sampling_seed is None else {"sampling seed": str(self.seed)}

    def _identity(self) -> object:
        return self.base_url, self.extra

    @property
    def _key(self) -> str:
        return os.environ.get(self.api_key_env, "").strip()

    def _generate(self, requests: Sequence[Request], deliver: Callable[[int, Outcome], None]) -> None:
        if not self._key and urlsplit(str(self.base_url)).hostname == "api.openai.com":
            raise UserError(f"set {self.api_key_env} to your key, or llm.base_url to a server that needs none")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"{self.api_key_env} holds characters that no key has")
        stopping = threading.Event()
        # The client's own retries would also repeat requests that failed for lack of quota.
        client = openai.OpenAI(
            base_url=self.base_url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(self.timeout, connect=_CONNECT_SECONDS),
        )

        def work(index: int) -> None:
            try:
                deliver(index, self._ask_within_budget(client, requests[index], stopping))
            except _Cancelled:
                return
            except BaseException:
                stopping.set()
                raise

        with client, ThreadPoolExecutor(self.concurrency) as pool:
            try:
                for future in as_completed([pool.submit(work, index) for index in range(len(requests))]):
                    future.result()
            finally:
                # Requests under way are paid for, so they finish and are cached.
                stopping.set()

    def _ask_within_budget(self, client: openai.OpenAI, request: Request, stopping: threading.Event) -> Outcome:
        if self._budget is None or stopping.is_set():
            return self._ask_until_deadline(client, request, stopping)
        estimate, paid = self.cost(self.stand_in(request)), 0.0
        self._budget.reserve(estimate)
        try:
            outcome = self._ask_until_deadline(client, request, stopping)
            paid = self.cost(outcome) if isinstance(outcome, Reply) and outcome.prompt_tokens else estimate
        finally:
            self._budget.correct(paid - estimate)
        return outcome

    def _ask_until_deadline(self, client: openai.OpenAI, request: Request, stopping: threading.Event) -> Outcome:
        def wait(state: RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            seconds = max(_BACKOFF(state), retry_after(error.__cause__ if error else None))
            if state.attempt_number == 4 or seconds > 30:
                log.warning("Still trying, for up to %g s: %s", self.deadline, error)
            return seconds

        def sleep(seconds: float) -> None:
            stopping.wait(seconds)

        def ask() -> Outcome:
            if stopping.is_set():
                raise _Cancelled
            return self._ask(client, request)

        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, _Passing)),
            stop=stop_before_delay(self.deadline),
            wait=wait,
            sleep=sleep,
            reraise=True,
        )
        started = time.monotonic()
        try:
            return retrying(ask)
        except _Passing as fault:
            if self._last_answer is not None and self._last_answer > started:
                return Refusal(f"gave up at the deadline, while other requests were answered: {fault}")
            raise UserError(
                f"{self.base_url} gave no answer within llm.deadline ({self.deadline:g} s): {fault}. "
                "The replies so far are cached; run the same command to go on"
            ) from None

    def _ask(self, client: openai.OpenAI, request: Request) -> Outcome:
        settings = {
            "temperature": self.temperature,
            "max_completion_tokens": self.max_tokens,
            "seed": self.sampling_seed,
        }
        body: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
        if request.schema and self._takes_schemas:
            form = {"name": "answer", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        started = time.monotonic()
        try:
            # The typed method spends longer checking the messages than a fast server takes to answer them.
            completion = client.post(
                "/chat/completions",
                body={**body, **self.extra, "model": self.model, "messages": request.messages},
                cast_to=object,
            )
        except openai.APIStatusError as error:
            if "response_format" in body and rejects_schemas(error):
                self._takes_schemas = False
                return self._ask(client, request)
            fault, advice = diagnose(error)
            said = self._without_key(error.message)
            if fault is Fault.FATAL:
                raise UserError(f"{self.base_url}: {advice} ({said})") from None
            if fault is Fault.PASSING:
                raise _Passing(said) from error
            return Refusal(said, too_long=fault is Fault.TOO_LONG)
        except openai.APIConnectionError as error:
            said = self._without_key(f"{error.message} {error.__cause__ or ''}")
            never_connected = type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout")
            if never_connected and self._last_answer is None:
                raise UserError(f"cannot reach {self.base_url}; check llm.base_url ({said})") from None
            raise _Passing(said) from error
        except ValueError as error:
            raise _Passing("the answer is broken JSON") from error
        outcome = self._read(completion, time.monotonic() - started)
        self._last_answer = time.monotonic()
        return outcome

    def _read(self, completion: Any, seconds: float) -> Outcome:
        try:
            choice = completion["choices"][0]
            text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        except (KeyError, IndexError, TypeError, AttributeError):
            said = self._without_key(str(completion))
            if self._last_answer is not None or (isinstance(completion, dict) and {"error", "choices"} & {*completion}):
                raise _Passing(f"an answer without a message: {said}") from None
            raise UserError(f"{self.base_url} is not a chat completions API; check llm.base_url ({said})") from None
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        cut_off = choice.get("finish_reason") == "length"
        if refusal or choice.get("finish_reason") == "content_filter":
            return Refusal(f"the model declined: {refusal or 'content filter'}")
        if cut_off and not text.strip():
            return Refusal("the reply was cut off before any text; raise llm.max_tokens")
        usage = completion.get("usage") or {}
        return Reply(text, usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0, seconds, cut_off)

    def _without_key(self, text: str) -> str:
        return " ".join((text.replace(self._key, "[key]") if self._key else text).split())[:300]
