"""What the HTML report shows."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from atebench.pages import render
from atebench.reporting import tables as text
from atebench.reporting.comparison import Comparison, Row
from atebench.reporting.curves import Curve, Prices, cost_of, curves_of, seconds_of

_BREAKDOWNS = {
    "words": "F1 by length in words",
    "frequency": "F1 by frequency in the text",
    "training": "F1 on phrases seen and unseen in training",
    "nesting": "F1 on phrases that are part of a longer gold phrase, and on others",
    "label": "Recall by gold label",
}
_SHARES = {
    "errors/": "Wrong phrases by type, in percent",
    "malformed/": "Malformed replies, in percent of the requests",
    "source/": "Where the phrases came from, in percent",
    "leak/": "Test text and gold phrases that are also in the training data or demonstrations, in percent",
}


def _grid(
    title: str, corner: str, rows: Sequence[tuple[str, Mapping[str, float]]], marked: Sequence[tuple[str, str]] = ()
) -> dict[str, Any]:
    """A heat map, shaded from its lowest value to its highest."""
    columns = list(dict.fromkeys(name for _, values in rows for name in values))
    every = [value for _, values in rows for value in values.values()]
    low, high = min(every, default=0), max(every, default=0)

    def cell(label: str, values: Mapping[str, float], name: str) -> tuple[str, float]:
        if name not in values:
            return "", 0
        return text.percent(values[name]) + "†" * ((label, name) in marked), (values[name] - low) / (high - low or 1)

    body = [(label, [cell(label, values, name) for name in columns]) for label, values in rows if values]
    return {"title": title, "corner": corner, "columns": columns, "rows": body}


def _fold_grid(table: Comparison) -> dict[str, Any]:
    rows, marked = [], []
    for row in table.rows:
        folds = {test.partition("/")[2]: runs for test, runs in row.by_fold().items()}
        rows.append((row.label, {name: fmean(run.metrics["score"] for run in runs) for name, runs in folds.items()}))
        marked += [(row.label, name) for name, runs in folds.items() if runs[0].metrics["tuned_on_test_domain"]]
    return _grid("F1 by test domain" + " († the recipe was tuned on it)" * bool(marked), "Method", rows, marked)


def _breakdown(row: Row, name: str) -> dict[str, float]:
    sums: dict[str, list[int]] = {}
    for run in row.runs:
        for group, counts in run.analysis.get("breakdowns", {}).get(name, {}).items():
            sums[group] = [a + b for a, b in zip(sums.get(group, [0, 0, 0]), counts, strict=True)]
    return {
        group.replace("_", " "): matches / gold if name == "label" else 2 * matches / (predicted + gold)
        for group, (matches, predicted, gold) in sums.items()
        if gold
    }


def _shares(row: Row, prefix: str) -> dict[str, float]:
    metrics = [run.metrics for run in row.runs]
    keys = [key for key in metrics[0] if key.startswith(prefix) and all(key in own for own in metrics)]
    return {
        key.removeprefix(prefix).replace("_", " ").replace("/", " "): fmean(
            own[key] / (max(own["llm/requests"], 1) if prefix == "malformed/" else 1) for own in metrics
        )
        for key in keys
    }


def _analysis(table: Comparison) -> list[dict[str, Any]]:
    grids = [
        _grid(title, "Method", [(row.label, _breakdown(row, name)) for row in table.own_rows])
        for name, title in _BREAKDOWNS.items()
    ]
    grids += [
        _grid(title, "Method", [(row.label, _shares(row, prefix)) for row in table.own_rows])
        for prefix, title in _SHARES.items()
    ]
    return [grid for grid in grids if grid["rows"]]


def _curve(curve: Curve, prices: Prices) -> dict[str, Any]:
    from atebench.reporting import charts

    figures = [
        charts.break_even(curve),
        charts.against(curve, "Seconds of computing", seconds_of),
        charts.against(curve, "Cost of labels, computing and requests", lambda row: cost_of(row, prices)),
    ]
    return {
        "title": f"Labels {curve.labels_from}: {curve.comparison.title}",
        "verdicts": [curve.verdict(rival) for rival in curve.rivals],
        "figures": [figure for figure in figures if figure],
        "has_cost": bool(figures[-1]),
    }


def _viewer(tables: Sequence[Comparison]) -> list[dict[str, Any]]:
    """A test set's text is embedded once, and each system's marks are those of its first run."""
    sets = []
    for table in tables:
        excerpts = [(row.label, row.runs[0].analysis["excerpt"]) for row in table.own_rows if row.runs[0].analysis]
        if excerpts and not table.folds:
            documents = [{key: each[key] for key in ("id", "text", "cut")} for each in excerpts[0][1]]
            systems = [{"name": name, "marks": [each["marks"] for each in own]} for name, own in excerpts]
            sets.append({"title": table.title, "documents": documents, "systems": systems})
    return sets


def html(tables: Sequence[Comparison], prices: Prices, distances: Sequence[Mapping[str, Any]]) -> str:
    return render(
        "report.html",
        runs=len({run.folder for table in tables for row in table.rows for run in row.runs}),
        curves=[_curve(curve, prices) for table in tables for curve in curves_of(table)],
        tables=[
            {
                "title": table.title,
                "signature": table.signature,
                "headings": text.headings(table),
                "rows": [(row.provenance, text.cells(table, row)) for row in table.rows],
                "notes": text.footnotes(table),
                "folds": _fold_grid(table) if table.folds else None,
                "analysis": _analysis(table),
            }
            for table in tables
        ],
        distances=[
            _grid(f"Squared MMD × 100, with {own['model']}", "", list(own["squared_mmd"].items())) for own in distances
        ],
        viewer=_viewer(tables),
    )
