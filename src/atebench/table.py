"""Finished runs as tables for the terminal, one for each signature."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from atebench.runfolder import RunFolder

_SCORES = {"P": "precision", "R": "recall", "F1": "f1", "Span F1": "span/f1", "Val F1": "val/f1"}
# Wide enough that no name is ever cut; a table takes only the width that it needs.
_WIDTH = 500


def new_table(text_columns: Sequence[str], number_columns: Sequence[str]) -> Table:
    numbers = (Column(heading, justify="right") for heading in number_columns)
    return Table(*text_columns, *numbers, box=box.SIMPLE_HEAD, pad_edge=False)


def print_plainly(*parts: Table | str) -> None:
    console = Console(markup=False, highlight=False, emoji=False, width=_WIDTH)
    for part in parts:
        console.print(part)


def print_comparison(runs: Sequence[RunFolder]) -> None:
    by_signature: dict[str, list[dict[str, Any]]] = {}
    for run in runs:
        metrics = run.metrics()
        by_signature.setdefault(metrics["signature"], []).append(metrics)
    for signature, rows in by_signature.items():
        table = new_table(["Method", "Model"], ["Seed", *_SCORES])
        table.add_column("Figures")
        notes = list(dict.fromkeys(note for row in rows for note in row["notes"]))
        for row in sorted(rows, key=lambda row: -row["f1"]):
            scores = (f"{100 * row[key]:.1f}" if key in row else "" for key in _SCORES.values())
            status = row["provenance"] + ("" if row["complete"] else f", INCOMPLETE ({row['failures']} failures)")
            marks = "".join(f" [{notes.index(note) + 1}]" for note in row["notes"])
            table.add_row(row["method"], row["model"], str(row["seed"]), *scores, status + marks)
        print_plainly("", signature, table, *(f"[{number}] {note}" for number, note in enumerate(notes, start=1)))
