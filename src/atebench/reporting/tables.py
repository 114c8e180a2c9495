"""Comparisons as text: for the terminal, Markdown, LaTeX and CSV."""

import csv
import io
import re
from collections.abc import Sequence

from atebench.reporting.comparison import SIGNIFICANCE_NOTE, Comparison, Row
from atebench.reporting.curves import curves_of
from atebench.table import new_table, print_plainly
from atedata.tables import as_cell

_TEXT_COLUMNS = ["Method", "Model", "Supervised"]
_LATEX = {
    **{mark: "\\" + mark for mark in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
    "–": "--",
    "*": r"$^{*}$",
}


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def headings(table: Comparison) -> list[str]:
    return [*_TEXT_COLUMNS, *table.columns, "95% interval", "Figures"]


def cells(table: Comparison, row: Row) -> list[str]:
    scores = {key: percent(row.scores.get(key)) for key in table.columns.values()}
    scores[table.headline] += ("" if row.spread is None else f" ± {percent(row.spread)}") + "*" * row.is_worse
    failures = sum(run.metrics["failures"] for run in row.runs)
    status = row.provenance + ("" if row.complete else f", INCOMPLETE ({failures} failures)")
    marks = "".join(f" [{table.notes.index(note) + 1}]" for note in row.notes)
    bounds = "–".join(map(percent, row.interval or ()))
    return [row.method, row.model, "yes" if row.supervised else "no", *scores.values(), bounds, status + marks]


def footnotes(table: Comparison) -> list[str]:
    notes = [f"[{number}] {note}" for number, note in enumerate(table.notes, start=1)]
    return [SIGNIFICANCE_NOTE, *notes] if any(row.is_worse for row in table.rows) else notes


def verdicts(table: Comparison) -> list[str]:
    return [curve.verdict(rival) for curve in curves_of(table) for rival in curve.rivals]


def print_tables(tables: Sequence[Comparison]) -> None:
    for table in tables:
        grid = new_table(_TEXT_COLUMNS, headings(table)[len(_TEXT_COLUMNS) : -1])
        grid.add_column("Figures")
        for row in table.rows:
            grid.add_row(*cells(table, row))
        print_plainly("", table.signature, grid, *footnotes(table), *verdicts(table))


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*|<>\[\]#&$~!]|(?<!\w)_|_(?!\w)", lambda mark: "\\" + mark[0], " ".join(text.split()))


def markdown(tables: Sequence[Comparison]) -> str:
    lines = []
    for table in tables:
        grid = [headings(table), *(cells(table, row) for row in table.rows)]
        body = ["| " + " | ".join(map(_for_markdown, row)) + " |" for row in grid]
        rule = "|" + "---|" * len(_TEXT_COLUMNS) + "--:|" * (len(table.columns) + 1) + "---|"
        lines += [
            f"## {_for_markdown(table.title)}",
            "",
            _for_markdown(table.signature),
            "",
            body[0],
            rule,
            *body[1:],
            "",
        ]
        lines += [_for_markdown(note) + "\n" for note in [*footnotes(table), *verdicts(table)]]
    return "\n".join(lines)


def _for_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def latex(tables: Sequence[Comparison]) -> str:
    lines = [r"% Needs \usepackage{booktabs} and \usepackage{graphicx}."]
    for table in tables:
        grid = [list(map(_for_latex, cells(table, row))) for row in table.rows]
        place = len(_TEXT_COLUMNS) + [*table.columns.values()].index(table.headline)
        grid[0][place] = rf"\textbf{{{grid[0][place]}}}"
        lines += [
            f"% {' '.join(table.signature.split())}",
            r"\begin{table*}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(_TEXT_COLUMNS)}{'r' * (len(table.columns) + 1)}l}}",
            r"\toprule",
            " & ".join(map(_for_latex, headings(table))) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in grid),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{_for_latex(' '.join([table.title + '.', *footnotes(table)]))}}}",
            r"\end{table*}",
            "",
        ]
    return "\n".join(lines)


def records(tables: Sequence[Comparison]) -> tuple[list[str], list[list[object]]]:
    """All rows in one table, with scores as fractions."""
    keys = list(dict.fromkeys(key for table in tables for key in table.columns.values()))
    names = ["signature", "method", "model", "supervised", "provenance", "complete", "runs", "headline", "score"]
    rows: list[list[object]] = [
        [
            *(table.signature, row.method, row.model, row.supervised, row.provenance, row.complete, len(row.runs)),
            *(table.headline, row.scores.get(table.headline), row.spread, *(row.interval or (None, None)), row.p_value),
            *map(row.scores.get, keys),
            " ".join(row.notes),
        ]
        for table in tables
        for row in table.rows
    ]
    return [*names, "spread", "interval_low", "interval_high", "p_value", *keys, "notes"], rows


def comma_separated(tables: Sequence[Comparison]) -> str:
    names, rows = records(tables)
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in [list[object](names), *rows]
    )
    return text.getvalue()
