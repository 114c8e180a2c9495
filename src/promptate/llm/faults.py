"""What a failed request to an OpenAI-compatible server means."""

import re
from enum import Enum, auto

import openai

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (model |context )?length|too many tokens|too long|too large",
    re.IGNORECASE,
)
_NO_QUOTA = re.compile(r"insufficient[ _](quota|credit|balance)|billing_(hard_limit|not_active)", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|model\b.{0,200}(not found|does not exist)|not a valid model",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api[ _]key", re.IGNORECASE)
_BAD_SETTING = re.compile(r"(unsupported|unknown|unrecognized|unexpected)[ _](parameter|value|field|request)", re.I)


class Fault(Enum):
    PASSING = auto()
    TOO_LONG = auto()
    REFUSED = auto()
    # No other request would fare better.
    FATAL = auto()


def diagnose(error: openai.APIStatusError) -> tuple[Fault, str]:
    """The kind of fault, and advice for a fatal one."""
    status, message = error.status_code, f"{error.message} {error.body}"
    if status == 402 or _NO_QUOTA.search(message):
        return Fault.FATAL, "the account's quota is used up"
    if _NO_MODEL.search(message):
        return Fault.FATAL, "the server does not have this model; check llm.model"
    if status == 429 and "request too large" in message.lower():
        return Fault.TOO_LONG, ""
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        return Fault.PASSING, ""
    if status in (401, 403) or _BAD_KEY.search(message):
        return Fault.FATAL, "the server did not accept the key"
    if status not in (400, 413, 422):
        return (
            Fault.FATAL,
            "there is no such endpoint or model; check llm.base_url (it often ends in /v1) and llm.model",
        )
    if status == 413 or _TOO_LONG.search(message):
        return Fault.TOO_LONG, ""
    if _BAD_SETTING.search(message) or error.param in ("temperature", "seed", "max_completion_tokens", "model"):
        return Fault.FATAL, "the server rejects a setting; a model without a temperature needs llm.temperature=null"
    return Fault.REFUSED, ""


def rejects_schemas(error: openai.APIStatusError) -> bool:
    said = f"{error.message} {error.body}"
    return error.status_code in (400, 422, 501) and bool(re.search("response.format|json.schema", said, re.IGNORECASE))


def retry_after(error: BaseException | None) -> float:
    """The seconds that the server asked us to wait, or 0."""
    headers = error.response.headers if isinstance(error, openai.APIStatusError) else {}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return float(value) * unit
    return 0.0
