"""Abbreviations that a text defines, by the rule of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator

_BRACKETED = re.compile(r"\(\s*+([^()\n;,]{2,80})[);,]")
_CLAUSE_END = re.compile(r"[;:()\n]|[.!?,]\s")


def _is_short_form(text: str) -> bool:
    return len(text) <= 10 and len(text.split()) <= 2 and text[0].isalnum() and sum(map(str.isalpha, text)) >= 2


def _long_form(short: str, candidate: str) -> str | None:
    """The end of `candidate` that has the letters of `short` in order, the first of them starting a word."""
    letters, folded = [letter for letter in short.lower() if letter.isalnum()], candidate.lower()
    place = len(folded)
    for index in reversed(range(len(letters))):
        place = folded.rfind(letters[index], 0, place)
        while index == 0 and place > 0 and folded[place - 1].isalnum():
            place = folded.rfind(letters[index], 0, place)
        if place < 0:
            return None
    long = candidate[candidate.rfind(" ", 0, place) + 1 :].strip("\"'“”‘’")
    is_longer = len(long) > len(short) + 2 and short.lower() not in long.lower().split()
    return long if is_longer and len(long.split()) <= min(len(letters) + 5, 2 * len(letters)) else None


def abbreviations(text: str) -> Iterator[tuple[str, str]]:
    """(short, long), from "heart failure (HF)" and from "HF (heart failure)"."""
    for bracket in _BRACKETED.finditer(text):
        before = " ".join(_CLAUSE_END.split(text[max(0, bracket.start() - 150) : bracket.start()])[-1].split())
        inside = " ".join(bracket[1].split())
        last_word = before.rpartition(" ")[2]
        if not (inside and before):
            continue
        if _is_short_form(inside) and (long := _long_form(inside, before)):
            yield inside, long
        elif _is_short_form(last_word) and not last_word.islower() and _long_form(last_word, inside) == inside:
            yield last_word, inside
