"""Term lists as people save them: one term per line, or a column of a table."""

import csv
import io
import re
from pathlib import Path

from charset_normalizer import from_bytes

from atedata.errors import UserError

MAX_BYTES = 200_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_HEADINGS = ("term", "terms", "terme", "termes", "termen", "candidate", "candidates", "keyphrase", "keyword", "phrase")
# Rows that may stand above a heading.
_TITLE_ROWS = 5
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?%?", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@]")


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula. `read_terms` undoes it."""
    return "'" + text if _FORMULA.match(text) else text


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB")
        match = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    if match is None or "\0" in str(match):
        raise UserError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV (UTF-8)")
    return str(match)


def read_terms(path: Path) -> list[str]:
    raise NotImplementedError
