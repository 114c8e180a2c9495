"""The report's charts, as SVG."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from atebench.reporting.comparison import Row
from atebench.reporting.curves import Curve

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "atebench",
    "text.parse_math": False,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_TRAINED = "#1d4e89"
# More lines could not be told apart, so only the strongest rivals are drawn.
_RIVALS = ("#c2410c", "#15803d", "#7e22ce", "#475569", "#db2777", "#ca8a04")


@contextmanager
def _chart(svg: io.StringIO, x_label: str, y_label: str) -> Iterator[Any]:
    with rc_context(_STYLE):
        figure = Figure(figsize=(5.2, 4.6))
        axes = figure.subplots()
        axes.set(xscale="log", xlabel=x_label, ylabel=y_label)
        axes.xaxis.set(major_formatter=FuncFormatter(lambda x, _: f"{x:,.10g}"), minor_formatter=NullFormatter())
        axes.grid(alpha=0.25)
        yield axes
        low, high = axes.dataLim.intervalx
        if high < 10 * low:
            axes.set_xscale("linear")
        figure.legend(loc="upper left", bbox_to_anchor=(0.08, 0.27), frameon=False, fontsize=10, labelspacing=0.3)
        figure.subplots_adjust(left=0.13, right=0.97, top=0.97, bottom=0.38)
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))


def _inline(svg: io.StringIO) -> Markup:
    # Matplotlib has escaped the labels.
    return Markup("<svg" + svg.getvalue().partition("<svg")[2])


def break_even(curve: Curve) -> Markup:
    key, svg = curve.comparison.headline, io.StringIO()
    sizes, scores = zip(*curve.points, strict=True)
    with _chart(svg, "Labelled sentences, validation included", curve.comparison.headline_name) as axes:
        axes.plot(sizes, [100 * score for score in scores], "o-", color=_TRAINED, label=curve.name)
        bounds = [row.interval or (row.scores[key],) * 2 for row in curve.rows]
        axes.fill_between(
            sizes,
            *([100 * bound for bound in side] for side in zip(*bounds, strict=True)),
            color=_TRAINED,
            alpha=0.15,
            linewidth=0,
        )
        for rival, colour in zip(curve.rivals, _RIVALS, strict=False):
            axes.axhline(100 * rival.scores[key], color=colour, linestyle="--", linewidth=1.2, label=rival.label)
            if size := curve.crossing(rival):
                axes.plot(size, 100 * rival.scores[key], "D", color=colour)
    return _inline(svg)


def against(curve: Curve, x_label: str, measure: Callable[[Row], float | None]) -> Markup | None:
    """F1 by time or cost. A rival for which that is unknown is a line. None if it is unknown for the curve."""
    key, svg = curve.comparison.headline, io.StringIO()
    measured = zip(curve.points, map(measure, curve.rows), strict=True)
    points = {size: (x, 100 * score) for (size, score), x in measured if x}
    if not points:
        return None
    with _chart(svg, x_label, curve.comparison.headline_name) as axes:
        axes.plot(
            *zip(*points.values(), strict=True), "o", color=_TRAINED, label=f"{curve.name}, by labelled sentences"
        )
        axes.margins(0.1)
        for size, point in points.items():
            axes.annotate(f"{size:,}", point, (0, 5), textcoords="offset points", ha="center", fontsize=8)
        for rival, colour in zip(curve.rivals, _RIVALS, strict=False):
            if x := measure(rival):
                axes.plot(x, 100 * rival.scores[key], "s", color=colour, label=rival.label)
            else:
                axes.axhline(100 * rival.scores[key], color=colour, linestyle=":", label=rival.label)
    return _inline(svg)
