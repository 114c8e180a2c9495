"""A keyphrase protocol is a set of values for the one scorer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from atedata.errors import require_one_of
from atedata.stems import plain_words


@dataclass(frozen=True, kw_only=True)
class Protocol:
    phrase_words: Callable[[str], list[str]] = plain_words
    # None where phrases are not told apart as present and absent.
    text_words: Callable[[str], list[str]] | None = plain_words
    # Otherwise predictions are compared before stemming, and the gold list keeps its repeats and empty entries.
    repeats_by_stem: bool = True
    # Split entries at semicolons, read 200, and drop those with a lone comma or full stop and all single words but one.
    srd_filters: bool = False
    # Precision's divisor at K. k; answered: k, or 0 for an empty list; listed: at most the list's length as given.
    divisor: str = "k"
    # Whether the macro average counts a document that has no gold phrase on that side, as a zero.
    counts_empty_gold: bool = False
    average: str = "macro"
    # The side and cut-off of the F1 that tables sort by and statistics test.
    headline: tuple[str, int | None] = ("all", 5)


def _kang_shin_words(phrase: str) -> list[str]:
    return re.sub(r"\(.*?\)|\{.*?\}", "", phrase.replace("-", " ").replace("\n", "")).lower().split()


def _srd_words(phrase: str) -> list[str]:
    return phrase.strip().lower().split(" ")


def _srd_text_words(text: str) -> list[str]:
    title, _, rest = text.replace("\n", " ").partition(".")
    return _srd_words(title) + _srd_words(rest)


STANDARD = Protocol()
PROTOCOLS = {
    "standard": STANDARD,
    "kang-shin": Protocol(
        phrase_words=_kang_shin_words,
        text_words=None,
        repeats_by_stem=False,
        divisor="listed",
        average="micro",
        headline=("all", 10),
    ),
    "srd": Protocol(
        phrase_words=_srd_words,
        text_words=_srd_text_words,
        srd_filters=True,
        divisor="answered",
        counts_empty_gold=True,
        headline=("present", 3),
    ),
    "martinez-cruz": replace(STANDARD, counts_empty_gold=True, headline=("present", None)),
}


def protocol_named(name: str) -> Protocol:
    require_one_of("the protocol for keyphrases", name, PROTOCOLS)
    return PROTOCOLS[name]
