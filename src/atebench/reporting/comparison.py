"""Runs with one signature as a table: means over seeds and folds, intervals, and tests against the best."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

from atebench.reporting.published import published_for
from atebench.reporting.runs import Run, distinctions, systems_of
from eval.statistics import aligned, holm, interval, paired_p_value

LEVEL = 0.05
# Resampling fewer would give intervals that are far too narrow.
_LEAST_UNITS = 10
SIGNIFICANCE_NOTE = "* Below the best run here (paired permutation test, Holm-adjusted p < 0.05)."
_COLUMNS = {
    "term-list": {"P": "precision", "R": "recall", "F1": "f1", "Span F1": "span/f1", "Val F1": "val/f1"},
    "standard": {
        "F1@5": "f1@5",
        "F1@10": "f1@10",
        "F1@M": "f1@M",
        "Present F1@5": "present/f1@5",
        "Absent R@10": "absent/recall@10",
    },
    "kang-shin": {f"F1@{k}": f"f1@{k}" for k in (5, 10, 15)},
    "srd": {
        "Present F1@3": "present/f1@3",
        "Present F1@5": "present/f1@5",
        "Absent R@5": "absent/recall@5",
        "Absent R@10": "absent/recall@10",
    },
    "martinez-cruz": {f"{side.title()} F1@{k}": f"{side}/f1@{k}" for side in ("present", "absent") for k in (5, "M")},
}


@dataclass
class Row:
    method: str
    model: str
    supervised: bool
    # measured, replayed or published
    provenance: str
    scores: dict[str, float]
    notes: list[str]
    runs: list[Run] = field(default_factory=list)
    # Of the headline score: the sample standard deviation over runs, its 95% interval, and the test against the best.
    spread: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None

    @property
    def is_worse(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL

    @property
    def complete(self) -> bool:
        return all(run.metrics["complete"] for run in self.runs)

    @property
    def label(self) -> str:
        if self.model in ("", "none"):
            return self.method
        return f"{self.method} ({self.model.rpartition('/')[2]}{', replayed' * (self.provenance == 'replayed')})"

    def by_fold(self) -> dict[str, list[Run]]:
        folds: dict[str, list[Run]] = {}
        for run in sorted(self.runs, key=lambda run: run.metrics["test"]):
            folds.setdefault(run.metrics["test"], []).append(run)
        return folds


@dataclass
class Comparison:
    title: str
    signature: str
    headline: str
    # From a heading to the key of its score.
    columns: dict[str, str]
    rows: list[Row]
    # The test domains, if the rows are means over several.
    folds: list[str] = field(default_factory=list)

    @property
    def own_rows(self) -> list[Row]:
        return [row for row in self.rows if row.runs]

    @property
    def headline_name(self) -> str:
        return next(heading for heading, key in self.columns.items() if key == self.headline)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for row in self.rows for note in row.notes))


def _row(runs: list[Run], distinction: str, keys: Sequence[str]) -> Row:
    first = runs[0].metrics
    notes = [note for run in runs for note in run.metrics["notes"]]
    if tuned := sorted({run.metrics["test"] for run in runs if run.metrics["tuned_on_test_domain"]}):
        notes.append(f"The recipe was tuned on {', '.join(tuned)}, which flatters it there.")
    if any(run.metrics["used_unlabelled_text"] for run in runs):
        notes.append("Used the test text, without its labels.")
    row = Row(
        f"{first['method']} {distinction}".strip(),
        first["model"],
        first["supervised"],
        first["provenance"],
        {},
        notes,
        runs,
    )
    folds = row.by_fold().values()
    if len(runs) > len(folds):
        seeds = sorted({run.metrics["seed"] for run in runs})
        domains = sorted({domain for run in runs for domain in run.validation_domains})
        notes.append(
            f"Mean over seeds {', '.join(map(str, seeds))} and validation on {', '.join(domains) or 'nothing'}."
        )
    row.notes = list(dict.fromkeys(notes))
    for key in keys:
        if all(key in run.metrics for run in runs):
            row.scores[key] = fmean(fmean(run.metrics[key] for run in fold) for fold in folds)
    values = (
        [fmean(run.metrics["score"] for run in fold) for fold in folds]
        if len(folds) > 1
        else [run.metrics["score"] for run in runs]
    )
    row.spread = stdev(values) if len(values) > 1 else None
    return row


def _add_statistics(rows: list[Row]) -> None:
    """`rows` are sorted, best first."""
    testable = [
        row
        for row in rows
        if row.complete and all(len(run.analysis.get("units", ())) >= _LEAST_UNITS for run in row.runs)
    ]
    units = [[[run.analysis["units"] for run in fold] for fold in row.by_fold().values()] for row in testable]
    for row, folds in zip(testable, units, strict=True):
        row.interval = interval([aligned(fold)[0] for fold in folds])
    pairs = ([aligned(*fold) for fold in zip(units[0], own, strict=True)] for own in units[1:])
    p_values = [paired_p_value([(best.mean(1), other.mean(1)) for best, other in folds]) for folds in pairs]
    for row, p_value in zip(testable[1:], holm(p_values), strict=True):
        row.p_value = p_value


def _comparison(signature: str, systems: list[list[Run]], folds: list[str], with_published: bool) -> Comparison:
    first = systems[0][0].metrics
    columns, headline = _COLUMNS[first["protocol"]], first["headline"]
    rows = [_row(runs, label, [*columns.values()]) for runs, label in zip(systems, distinctions(systems), strict=True)]
    rows.sort(key=lambda row: -row.scores[headline])
    _add_statistics(rows)
    for own, scores in published_for(signature) if with_published else ():
        rows.append(
            Row(own["method"], own["model"], bool(own["supervised"]), "published", scores, [f"From {own['source']}."])
        )
    rows.sort(key=lambda row: -row.scores.get(headline, 0))
    shown = {heading: key for heading, key in columns.items() if any(key in row.scores for row in rows)}
    test = f"{first['lang']}, mean over {', '.join(folds)}" if folds else first["test"].replace("/", " ")
    kind = first["gold_list"].upper() if first["task"] == "terms" else f"{first['protocol']} protocol"
    qualifiers = [
        each.partition(":")[2].replace("-", " ")
        for each in signature.split("|")
        if each.startswith(("subset", "held-out"))
    ]
    title = ", ".join([f"{first['corpus']} {test}", kind, *qualifiers])
    return Comparison(title, signature, headline, shown, rows, folds)


def compare(runs: Sequence[Run], with_published: bool = True) -> list[Comparison]:
    """A table for each signature, and before them one for each set of test domains that a system has all of."""
    by_signature: dict[str, list[Run]] = {}
    by_family: dict[str, list[Run]] = {}
    for run in runs:
        own = run.metrics
        by_signature.setdefault(own["signature"], []).append(run)
        if own["task"] == "terms" and "Scored on the validation set." not in own["notes"]:
            family = own["signature"].replace(f"test:{own['test']}", f"test:{own['lang']}/*")
            # Which terms are known from training differs from fold to fold.
            by_family.setdefault(re.sub(r"(discoveries-only):\w+", r"\1", family), []).append(run)
    tables = []
    for family, members in by_family.items():
        by_folds: dict[tuple[str, ...], list[list[Run]]] = {}
        for system in systems_of(members):
            by_folds.setdefault(tuple(sorted({run.metrics["test"].partition("/")[2] for run in system})), []).append(
                system
            )
        tables += [
            _comparison(family.replace("/*", f"/{'+'.join(folds)}"), systems, list(folds), False)
            for folds, systems in by_folds.items()
            if len(folds) > 1
        ]
    return tables + [
        _comparison(name, systems_of(own), [], with_published) for name, own in sorted(by_signature.items())
    ]
