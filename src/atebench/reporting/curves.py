"""Annotate or prompt: a trained method's F1 by the number of labelled sentences, and where it passes the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log
from statistics import fmean

from atebench.reporting.comparison import Comparison, Row


@dataclass(frozen=True)
class Prices:
    """In the currency of llm.input_price."""

    sentence: float = 0.0
    hour: float = 0.0


def seconds_of(row: Row) -> float | None:
    known = [seconds for run in row.runs if (seconds := run.seconds) is not None]
    return fmean(known) if known else None


def cost_of(row: Row, prices: Prices) -> float:
    """Labelling, computing and requests. A request's price covers its time."""
    costs = []
    for run in row.runs:
        own = run.metrics
        paid = own.get("llm/cost", own.get("members/llm/cost"))
        labelling = prices.sentence * (own["labelled_sentences"] or 0) * own["supervised"]
        costs.append(labelling + (prices.hour * (run.seconds or 0) / 3600 if paid is None else paid))
    return fmean(costs)


def crossing(points: Sequence[tuple[int, float]], level: float) -> float | None:
    """From which size the curve stays above `level`, interpolated in the logarithm. 0 is always, and None never."""
    below = [index for index, (_, score) in enumerate(points) if score <= level]
    if not below or below[-1] == len(points) - 1:
        return None if below else 0
    (size, score), (next_size, next_score) = points[below[-1] : below[-1] + 2]
    return exp(log(size) + (level - score) / (next_score - score) * log(next_size / size))


@dataclass(frozen=True)
class Curve:
    comparison: Comparison
    name: str
    labels_from: str
    # By size.
    rows: list[Row]

    @property
    def points(self) -> list[tuple[int, float]]:
        return [(row.runs[0].metrics["labelled_sentences"], row.scores[self.comparison.headline]) for row in self.rows]

    @property
    def rivals(self) -> list[Row]:
        return [row for row in self.comparison.own_rows if not row.supervised and row.complete]

    def crossing(self, rival: Row) -> float | None:
        return crossing(self.points, rival.scores[self.comparison.headline])

    def verdict(self, rival: Row) -> str:
        size, sizes = self.crossing(rival), [size for size, _ in self.points]
        against = f"{rival.label} at {100 * rival.scores[self.comparison.headline]:.1f}"
        if size is None:
            return (
                f"{self.name} does not pass {against} with up to {sizes[-1]:,} labelled sentences {self.labels_from}."
            )
        amount = f"about {float(f'{size:.2g}'):,.0f}" if size else f"as few as {sizes[0]:,}"
        return f"{self.name} passes {against} with {amount} labelled sentences {self.labels_from}."


def curves_of(comparison: Comparison) -> list[Curve]:
    families: dict[tuple[str, str, str], dict[int, Row]] = {}
    for row in comparison.own_rows if not comparison.folds else ():
        own = row.runs[0].metrics
        if row.supervised and own["labelled_sentences"] and row.runs[0].settings.get("data.labelled", "null") != "null":
            in_domain = f"{own['corpus']}/{own['test']}" in own["trained_on"]
            source = "of the target domain" if in_domain else "of other domains"
            # Rows come best first; of two recipes at one size, neither is chosen by its test score.
            sizes = families.setdefault((own["method"], row.model, source), {})
            size = own["labelled_sentences"]
            sizes[size] = max(row, sizes.get(size, row), key=lambda each: each.scores.get("val/f1", 0))
    return [
        Curve(comparison, method, source, [rows[size] for size in sorted(rows)])
        for (method, _, source), rows in families.items()
        if len(rows) > 1
    ]
