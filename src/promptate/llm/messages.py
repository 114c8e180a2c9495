"""Requests and what comes of them."""

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Request:
    messages: list[dict[str, str]]
    # The text that is asked about.
    subject: str
    # Room for any proper answer, for a back end that must have a limit.
    answer_tokens: int
    # The JSON schema of the answer for a server that can enforce one, and its first characters for a local model.
    schema: dict[str, Any] | None = None
    opening: str = ""


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    cut_off: bool = False
    # False when it cost nothing this time.
    fresh: bool = True

    def reused(self) -> "Reply":
        return replace(self, fresh=False)


@dataclass(frozen=True)
class Refusal:
    """Asking again would not help."""

    reason: str
    too_long: bool = False


Outcome = Reply | Refusal
