"""Reading a list of phrases, however a chat model has laid it out."""

import json
import re

from promptate.answers import THINKING
from promptate.formats import FORMATS, Flaw, Reading

_LABEL = re.compile(r"\b(?:key ?(?:phrase|word)s?|topics?|present|absent)\**\s*:\**", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:present|absent) (?=key ?(?:phrase|word)s?\**\s*:)", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•+]|\d+[.)])\s+(.+)", re.MULTILINE)
_INLINE_NUMBER = re.compile(r"(?:^|\s)\d{1,2}[.)]\s")
_COMMA = re.compile(r",(?!\d)|(?<!\d),")
_JSON_STRING = re.compile(r'("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")\s*(:?)')
_NOTHING = re.compile(r"(?:none|n/?a|no key ?(?:phrase|word)s?\b.*)?", re.IGNORECASE)
# Anything longer is a sentence.
_MAX_WORDS = 12


def _items(block: str) -> list[str]:
    block = block.strip()
    if block.startswith("["):
        return FORMATS["list"].read(block, []).phrases
    if len(bullets := _BULLET.findall(block)) > 1 or (bullets and not _INLINE_NUMBER.search(bullets[0])):
        # An item may be followed by its explanation.
        return [part for item in bullets for part in re.split(r":\s|:\*\*|\s[-–]\s", item)[0].split(";")]
    # What follows an empty line is a remark.
    block = block.partition("\n\n")[0]
    if _INLINE_NUMBER.match(block):
        return _INLINE_NUMBER.split(block)
    lines = block.split("\n")
    return [item for line in lines for item in (line.split(";") if ";" in block else _COMMA.split(line))]


def _cleaned(items: list[str], flaws: set[Flaw]) -> Reading:
    phrases = [re.sub(r"^and\s", "", " ".join(item.split())).strip(" *`'\"“”.,;") for item in items]
    phrases = [phrase for phrase in phrases if not _NOTHING.fullmatch(phrase)]
    short = [phrase for phrase in phrases if len(phrase.split()) <= _MAX_WORDS]
    if len(short) < len(phrases):
        flaws = flaws | {Flaw.EXTRA_TEXT if short else Flaw.UNREADABLE}
    return Reading(phrases=short, flaws=flaws)


def read_list(reply: str, cut_off: bool = False) -> Reading:
    """Separated by semicolons, commas or lines, numbered or bulleted, under any number of labels."""
    reply = _HEADING.sub("", THINKING.sub("", reply).replace("\r", "")).strip()
    if not reply:
        return Reading(flaws={Flaw.EMPTY})
    if reply.lstrip("`json\n ").startswith("{"):
        return read_json(reply)
    introduction, *blocks = _LABEL.split(reply)
    if not blocks or _BULLET.search(introduction):
        # "Here are the phrases:" is no phrase.
        blocks.insert(0, re.sub(r"\A(?![-*•\d])[^\n;]*:(?=\s)", "", introduction))
    items = [item for block in blocks for item in _items(block)]
    # The last item of a cut reply may be half a phrase.
    return _cleaned(items[:-1], {Flaw.UNFINISHED_LIST}) if cut_off else _cleaned(items, set())


def read_json(reply: str) -> Reading:
    """An object of lists, in order and whatever its keys. Of a broken one, the strings that are whole."""
    reply = THINKING.sub("", reply)
    if not reply.strip():
        return Reading(flaws={Flaw.EMPTY})
    if (start := reply.find("{")) < 0:
        return Reading(flaws={Flaw.UNREADABLE})
    try:
        answer = json.JSONDecoder().raw_decode(reply, start)[0]
    except (ValueError, RecursionError):
        found = _JSON_STRING.findall(reply[start:].partition("}")[0])
        strings = [json.loads(text, strict=False) for text, is_key in found if not is_key]
        return _cleaned(strings, {Flaw.UNFINISHED_LIST if strings else Flaw.UNREADABLE})
    while len(answer) == 1 and isinstance(inner := next(iter(answer.values())), dict):
        answer = inner
    lists = [value for value in answer.values() if isinstance(value, list)]
    items = [item for own in lists for item in own]
    strings = [item for item in items if isinstance(item, str)]
    return _cleaned(strings, set() if lists and strings == items else {Flaw.UNREADABLE})
