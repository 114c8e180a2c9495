"""The opening sentences of Wikipedia articles, through the MediaWiki Action API: one request at a time, cached."""

import json
import platform
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from http.client import HTTPException
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_before_delay
from tqdm import tqdm

from atedata.errors import UserError, require_between
from atedata.storage import cache_dir, digest, write_atomically
from promptate.llm.messages import Refusal

# TextExtracts gives at most 20 introductions to a request.
_BATCH = 20
_TITLE = re.compile(r"[^#<>\[\]|{}\x00-\x1f]+")
_TITLE_BYTES = 255
_TIMEOUT_SECONDS = 30
_SHORTEST_WAIT = 5
_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    "exintro": 1,
    "explaintext": 1,
    "exsentences": 2,
    "exlimit": _BATCH,
    "redirects": 1,
    "maxlag": 5,
}


class _Failed(Exception):
    """`wait` is None if asking again would not help."""

    def __init__(self, reason: object, wait: float | None) -> None:
        super().__init__(str(reason))
        self.wait = wait


def _asked_wait(headers: Any) -> float:
    value = headers.get("Retry-After", "")
    return float(value) if value.isdigit() else _SHORTEST_WAIT


@dataclass(kw_only=True)
class Wikipedia:
    # {lang} stands for the documents' language.
    url: str
    # An e-mail address or a web page, which Wikimedia asks for in the user agent.
    contact: str | None = field(compare=False)
    send_own_phrases: bool = field(compare=False)
    # Seconds of retrying for one request.
    deadline: float = field(compare=False)

    def check(self, private: bool) -> None:
        require_between("method.wikipedia.deadline", self.deadline, 0)
        if not re.match("https?://", str(self.url)):
            raise UserError("method.wikipedia.url must be an address such as https://en.wikipedia.org/w/api.php")
        if private and not self.send_own_phrases:
            raise UserError(
                "MAPEX would send phrases from your documents to Wikipedia. To allow that, give extract "
                "--wikipedia CONTACT, or run method.wikipedia.send_own_phrases=true; or set method.knowledge "
                "to a file of definitions, or to none"
            )
        if not (self.contact and str(self.contact).isascii() and str(self.contact).isprintable()):
            raise UserError(
                "Wikipedia asks who is calling: set method.wikipedia.contact to your e-mail address or web page, "
                "or method.knowledge to a file of definitions, or to none"
            )

    def look_up(self, phrases: Sequence[str], lang: str) -> dict[str, str | Refusal]:
        """A phrase without an article is left out. Titles are case-sensitive, so lower case is tried as well."""
        url = self.url.replace("{lang}", lang)
        found = self._titles(url, list(phrases))
        lowered = self._titles(url, list({phrase.lower() for phrase in phrases if not found[phrase]}))
        return {phrase: text for phrase in phrases if (text := found[phrase] or lowered[phrase.lower()])}

    def _titles(self, url: str, titles: list[str]) -> dict[str, str | Refusal]:
        def file(title: str) -> Path:
            return cache_dir() / "wikipedia" / "v1" / f"{digest(url, title)}.json"

        found: dict[str, str | Refusal] = {}
        for title in titles:
            if not _TITLE.fullmatch(title) or len(title.encode()) > _TITLE_BYTES:
                found[title] = ""
            elif file(title).exists() and (stored := file(title).read_bytes()):
                found[title] = json.loads(stored)
        missing = sorted(set(titles) - found.keys())
        for start in tqdm(range(0, len(missing), _BATCH), desc="Wikipedia", unit="request", leave=False, delay=1):
            try:
                extracts = self._extracts(url, missing[start : start + _BATCH])
            except _Failed as failure:
                # Nothing is cached for these, and a server in trouble is not asked again.
                return found | dict.fromkeys(missing[start:], Refusal(f"Wikipedia gave no answer: {failure}"))
            for title, text in extracts.items():
                write_atomically(file(title), json.dumps(text))
            found |= extracts
        return found

    def _extracts(self, url: str, titles: list[str]) -> dict[str, str]:
        sent = {title: unicodedata.normalize("NFC", title) for title in titles}
        renamed: dict[str, str] = {}
        pages: dict[str, dict[str, Any]] = {}
        more: dict[str, Any] | None = {}
        while more is not None:
            answer = self._retried(url, {**_QUERY, "titles": "|".join(sent.values()), **more})
            query, more = answer["query"], answer.get("continue")
            renamed |= {
                each["from"]: each["to"] for kind in ("normalized", "redirects") for each in query.get(kind, [])
            }
            for page in query.get("pages", []):
                pages.setdefault(page["title"], {}).update(page)
        extracts = {}
        for title, name in sent.items():
            for _ in renamed:
                name = renamed.get(name, name)
            page = pages.get(name, {})
            is_article = page.get("ns") == 0 and "disambiguation" not in page.get("pageprops", {})
            extracts[title] = " ".join(page.get("extract", "").split()) if is_article else ""
        return extracts

    def _retried(self, url: str, parameters: dict[str, Any]) -> dict[str, Any]:
        def wait(state: RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            return float(getattr(error, "wait", 0) * 2 ** (state.attempt_number - 1))

        retry = retry_if_exception(lambda error: isinstance(error, _Failed) and error.wait is not None)
        return Retrying(retry=retry, stop=stop_before_delay(self.deadline), wait=wait, reraise=True)(
            self._get, url, parameters
        )

    def _get(self, url: str, parameters: dict[str, Any]) -> dict[str, Any]:
        agent = f"atebench/{version('atebench')} ({self.contact}) Python-urllib/{platform.python_version()}"
        request = Request(f"{url}?{urlencode(parameters)}", headers={"User-Agent": agent})
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                answer, wait = json.load(response), _asked_wait(response.headers)
        except HTTPError as error:
            raise _Failed(
                error, _asked_wait(error.headers) if error.code == 429 or error.code >= 500 else None
            ) from error
        except (OSError, HTTPException, ValueError) as error:
            raise _Failed(
                error, _SHORTEST_WAIT if isinstance(error, TimeoutError | ConnectionError) else None
            ) from error
        if not isinstance(answer, dict) or "query" not in answer:
            # The API reports its own errors with status 200.
            code = answer.get("error", {}).get("code") if isinstance(answer, dict) else None
            raise _Failed(code or "not the MediaWiki API", wait if code in ("maxlag", "ratelimited") else None)
        return answer
