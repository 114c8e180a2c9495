"""Term lists as people save them: one term per line, or a column of a table."""

import csv
import io
import re
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from atedata.errors import UserError
from atedata.files import MAX_BYTES, open_package, read_text, reading

_HEADINGS = ("term", "terms", "terme", "termes", "termen", "candidate", "candidates", "keyphrase", "keyword", "phrase")
_SEPARATORS = "\t;,|"
# Rows that may stand above a heading.
_TITLE_ROWS = 5
_NO_COLUMN = sys.maxsize - 1
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?%?", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@]")


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula. `read_terms` undoes it."""
    return "'" + text if _FORMULA.match(text) else text


def read_rows(path: Path, headings: Sequence[str] = _HEADINGS) -> list[list[str]]:
    """Of a text table, or of a workbook's first sheet. A row with one of `headings` shows which the separator is."""
    if path.suffix.lower() == ".xlsx":
        return _sheet(path)
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        # A cell may be a whole document.
        csv.field_size_limit(MAX_BYTES)
        return _rows(text, path.suffix.lower() == ".csv", headings)
    except csv.Error as error:
        raise UserError(f"{path} is not a table: {error}") from error


def _sheet(path: Path) -> list[list[str]]:
    from openpyxl import load_workbook

    with reading(path, "an Excel workbook"):
        sheet = load_workbook(open_package(path), read_only=True, data_only=True).worksheets[0]
        # Programs other than Excel often state the wrong size.
        sheet.reset_dimensions()
        return [
            ["" if cell is None else str(cell).strip() for cell in row] for row in sheet.iter_rows(values_only=True)
        ]


def has_term_heading(path: Path) -> bool:
    return find_heading(read_rows(path), _HEADINGS) is not None


def read_terms(path: Path) -> list[str]:
    return [row[0] for row in read_columns(path)]


def read_columns(path: Path, *others: str, required: bool = True) -> list[tuple[str, ...]]:
    """The terms, each with its cells under the headings `others`.

    A heading such as "term" names the column, and what stands above it is a title. Without one, the terms are in the
    first column that is not numbers, and the others follow it.
    """
    rows = read_rows(path)
    if heading := find_heading(rows, _HEADINGS):
        above, column = heading
        if above and len(rows[above]) == 1 and any(rows[above - 1]):
            raise UserError(
                f"{path}, line {above + 1}: is {rows[above][0]!r} a heading or a term? "
                "Remove the title above a heading, or put a heading in the first line"
            )
        names, rows = [cell.lower() for cell in rows[above]], rows[above + 1 :]
        if required and (missing := [name for name in others if name not in names]):
            raise UserError(f'{path} has no column headed "{missing[0]}"')
        columns = [column, *(names.index(name) if name in names else _NO_COLUMN for name in others)]
    else:
        column = _first_text_column(rows, path)
        columns = [column, *(column + 1 + place if required else _NO_COLUMN for place in range(len(others)))]
    table = (tuple(_from_cell("".join(row[column : column + 1])) for column in columns) for row in rows)
    return [row for row in table if row[0]]


def _from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _rows(text: str, is_csv: bool, headings: Sequence[str]) -> list[list[str]]:
    if declared := re.match(r'"?sep=(.)"?\n', text):
        return _split(text[declared.end() :], declared[1])
    lines = [line for line in text.split("\n") if line.strip()]
    for separator in _SEPARATORS:
        top = _split("\n".join(lines[: _TITLE_ROWS + 1]), separator)
        heading = find_heading(top, headings)
        if heading and len(top[heading[0]]) > 1:
            return _split(text, separator)
    for separator in _SEPARATORS:
        # In a plain list, a comma belongs to its term; a table has its separator in nearly every line.
        share = sum(separator in line for line in lines) / max(len(lines), 1)
        if (share > 0 and separator == "\t") or (share >= 0.8 and (is_csv or _has_number_column(text, separator))):
            return _split(text, separator)
    return _split(text, "\t")


def _split(text: str, separator: str) -> list[list[str]]:
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:
        rows = []
    # Not written by a spreadsheet, so its quotes are part of the terms.
    if not rows or any(len(row) == 1 and "\n" in row[0] for row in rows):
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, quoting=csv.QUOTE_NONE))
    return [[cell.strip() for cell in row] for row in rows]


def _has_number_column(text: str, separator: str) -> bool:
    rows = [row for row in _split(text, separator) if len(row) > 1]
    return bool(rows) and all(_NUMBER.fullmatch(row[-1]) for row in rows[1:] or rows)


def find_heading(rows: list[list[str]], headings: Sequence[str]) -> tuple[int, int] | None:
    """Its row and column."""
    filled = (index for index, row in enumerate(rows) if any(row))
    for index in islice(filled, _TITLE_ROWS + 1):
        cells = [cell.lower() for cell in rows[index]]
        for heading in headings:
            # In a row of data, such a word is a term or a label like any other.
            if heading in cells and not any(_NUMBER.fullmatch(cell) for cell in cells):
                column = cells.index(heading)
                if sum(row[column : column + 1] == [rows[index][column]] for row in rows) == 1 or column == 0:
                    return index, column
    return None


def _first_text_column(rows: list[list[str]], path: Path) -> int:
    filled = [row for row in rows if any(row)]
    numeric = [
        2 * sum(column >= len(row) or not row[column] or bool(_NUMBER.fullmatch(row[column])) for row in filled)
        > len(filled)
        for column in range(max(map(len, filled), default=0))
    ]
    if filled and all(numeric):
        raise UserError(f"{path} has no column of terms")
    for column, is_numeric in enumerate(numeric):
        numbers = [bool(_NUMBER.fullmatch("".join(row[column : column + 1]))) for row in filled]
        if is_numeric and not numbers[0] and len(numbers) > _TITLE_ROWS and all(numbers[_TITLE_ROWS:]):
            raise UserError(f'{path} starts with a title or an unknown heading; head the column of terms "term"')
    return numeric.index(False) if filled else 0
