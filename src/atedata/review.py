"""Term lists that may carry a terminologist's decisions."""

from pathlib import Path
from typing import NamedTuple

from atedata.errors import UserError
from atedata.tables import read_columns

ACCEPT, REJECT = "accept", "reject"
VARIANT_SEPARATOR = "; "
_DECISIONS = {
    **dict.fromkeys(["accept", "accepted", "a", "yes", "y", "ok", "true", "1", "oui", "ja"], ACCEPT),
    **dict.fromkeys(["reject", "rejected", "r", "no", "n", "false", "0", "non", "nee"], REJECT),
    "": "",
}


class Listed(NamedTuple):
    # The term, then its variants.
    spellings: list[str]
    decision: str


def read_listed(path: Path) -> list[Listed]:
    listed = []
    for term, decision, variants in read_columns(path, "decision", "variants", required=False):
        if (said := decision.lower().strip(".!")) not in _DECISIONS:
            raise UserError(f"{path}: the decision on {term!r} is {decision!r}; write accept or reject, or nothing")
        others = filter(None, map(str.strip, variants.split(VARIANT_SEPARATOR.strip())))
        listed.append(Listed([term, *others], _DECISIONS[said]))
    return listed


def read_decided(path: Path, decision: str) -> list[str]:
    """The spellings with this decision or, of a list that has no decisions, all."""
    listed = read_listed(path)
    is_reviewed = any(each.decision for each in listed)
    return [spelling for each in listed if each.decision == decision or not is_reviewed for spelling in each.spellings]
