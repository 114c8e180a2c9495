"""Documents and their keyphrases as JSON objects or table rows, under the field names in common use."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from atedata.errors import UserError
from atedata.keyphrases import Record, Variants

TEXT_FIELDS = ("title", "abstract", "question", "text", "doc", "document", "body", "content")
# Of these groups, the first that a record has is its list.
_PHRASE_FIELDS = (
    ("keyphrases",),
    ("keywords",),
    ("present_kp", "absent_kp"),
    ("extractive_keyphrases", "abstractive_keyphrases"),
    ("keyphrase",),
    ("keyword",),
    ("tags",),
    ("label",),
)
PHRASE_FIELDS = tuple(name for group in _PHRASE_FIELDS for name in group)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_QUOTED_LIST = re.compile(r"""\s*\[\s*(?:["'].*["']\s*)?\]\s*""", re.DOTALL)
_QUOTED_ITEM = re.compile(r"""(["'])(.*?)\1\s*[,\]]""", re.DOTALL)


def json_objects(content: str, source: object) -> Iterator[dict[str, Any]]:
    """Of JSON Lines or one JSON array, with field names in lower case."""
    is_array = content.lstrip().startswith("[")
    for number, line in enumerate([content] if is_array else re.split("\r\n?|\n", content), start=1):
        if not line.strip():
            continue
        try:
            objects = json.loads(line) if is_array else [json.loads(line)]
            yield from ({name.strip().lower(): value for name, value in each.items()} for each in objects)
        except (ValueError, AttributeError, RecursionError) as error:
            place = "" if is_array else f", line {number}"
            raise UserError(f"{source}{place}: not a JSON object ({error})") from error


def text_of(fields: Mapping[str, Any]) -> str:
    text = ""
    for part in filter(None, map(fields.get, TEXT_FIELDS)):
        if isinstance(part, list):
            part = " ".join(_BRACKETS.get(token, token) for token in map(str, part))
        # A title without a full stop must not run into the text.
        text += ("" if not text else " " if text[-1] in ".?!" else "\n") + str(part)
    return text


def phrases_of(fields: Mapping[str, Any], separators: str = ";") -> list[str] | None:
    """None if the record has no such field."""
    group = next((group for group in _PHRASE_FIELDS if fields.keys() & set(group)), None)
    if group is None:
        return None
    phrases: list[str] = []
    for value in filter(None, map(fields.get, group)):
        if isinstance(value, list):
            phrases += map(str, value)
        elif _QUOTED_LIST.fullmatch(str(value)):
            phrases += [item[2] for item in _QUOTED_ITEM.finditer(value)]
        else:
            phrases += filter(None, map(str.strip, re.split(separators, str(value))))
    return phrases


def id_of(fields: Mapping[str, Any], number: int) -> str:
    # Data frames write 12 as 12.0.
    return str(number) if fields.get("id") in (None, "") else re.sub(r"^(\d+)\.0$", r"\1", str(fields["id"]))


def record_of(
    fields: Mapping[str, Any], number: int, source: object, separators: str = ";", comma_variants: bool = False
) -> Record:
    phrases = phrases_of(fields, separators)
    if phrases is None or not fields.keys() & set(TEXT_FIELDS):
        raise UserError(f'{source}: record {number + 1} needs "text" and "keyphrases", but has {", ".join(fields)}')
    gold: list[Variants] = [tuple(phrase.split(",")) if comma_variants else (phrase,) for phrase in phrases]
    return Record(id_of(fields, number), text_of(fields), tuple(gold))
