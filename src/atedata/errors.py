"""Mistakes that the user can put right."""

from collections.abc import Collection


class UserError(Exception):
    """Shown as one line, without a traceback."""

    exit_status = 2


class ImpossibleCombination(UserError):
    """Settings that are each right, but not together. A sweep leaves the job out."""


def require_one_of(setting: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise UserError(f"{setting} is {value!r}; choose from {', '.join(map(str, choices))}")


def require_between(setting: str, value: object, low: float, high: float = float("inf"), whole: bool = False) -> None:
    kinds = (int,) if whole else (int, float)
    if isinstance(value, bool) or not isinstance(value, kinds) or not low <= value <= high:
        bounds = f"of at least {low}" if high == float("inf") else f"from {low} to {high}"
        raise UserError(f"{setting} is {value!r}; it must be a {'whole ' if whole else ''}number {bounds}")
