"""Users' documents and keyphrase lists, as JSON Lines, a JSON array or a table."""

from collections import Counter
from pathlib import Path
from typing import Any

from atedata.errors import UserError
from atedata.files import read_text
from atedata.keyphrases import Record
from atedata.records import PHRASE_FIELDS, TEXT_FIELDS, id_of, json_objects, phrases_of, record_of
from atedata.tables import find_heading, read_rows

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def read_fields(path: Path) -> list[dict[str, Any]]:
    """Field names are in lower case. A table needs a heading for its text or its keyphrases."""
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return list(json_objects(read_text(path), path))
    headings = (*TEXT_FIELDS, *PHRASE_FIELDS)
    rows = read_rows(path, headings)
    if not (heading := find_heading(rows, headings)):
        return []
    names = [cell.lower() for cell in rows[heading[0]]]
    body = (row for row in rows[heading[0] + 1 :] if any(row))
    return [dict.fromkeys(names, "") | dict(zip(names, row, strict=False)) for row in body]


def _separators(records: list[dict[str, Any]]) -> str:
    """Commas part phrases only in a file that has no other separator."""
    cells = [value for fields in records for name in PHRASE_FIELDS if isinstance(value := fields.get(name), str)]
    return r"[;|\n]" if any(mark in cell for cell in cells for mark in ";|\n") else r",(?!\d)|(?<!\d),"


def _require_distinct(ids: list[str], path: Path) -> None:
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise UserError(f"{path} has the id {repeated[0]} more than once")


def read_records(path: Path) -> list[Record]:
    objects = read_fields(path)
    if not objects:
        raise UserError(f'{path} has no documents with "text" and "keyphrases"')
    separators = _separators(objects)
    records = [record_of(fields, number, path, separators) for number, fields in enumerate(objects)]
    _require_distinct([record.id for record in records], path)
    return records


def read_lists(path: Path) -> dict[str, list[str]]:
    """Predictions, best first. A run's own predictions.jsonl gives its accepted phrases."""
    objects = read_fields(path)
    separators, lists = _separators(objects), {}
    _require_distinct(ids := [id_of(fields, number) for number, fields in enumerate(objects)], path)
    for id, fields in zip(ids, objects, strict=True):
        try:
            if "phrases" in fields:
                lists[id] = [phrase["text"] for phrase in fields["phrases"] if phrase["accepted"]]
            elif (phrases := phrases_of(fields, separators)) is not None:
                lists[id] = phrases
            else:
                raise KeyError("keyphrases")
        except (KeyError, TypeError) as error:
            raise UserError(f'{path}: the record {id} is not like {{"id": 0, "keyphrases": [...]}}') from error
    return lists
