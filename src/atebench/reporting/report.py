"""`atebench report`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atebench.reporting import tables
from atebench.reporting.comparison import Comparison, compare
from atebench.reporting.curves import Prices
from atebench.reporting.runs import Run
from atebench.runfolder import find_runs
from atedata.errors import UserError, require_between, require_one_of
from atedata.files import read_text, write_output

DISTANCES_FILE = "distances.json"


@dataclass(frozen=True)
class Report:
    comparisons: list[Comparison]
    prices: Prices
    distances: list[dict[str, Any]]

    def print(self) -> None:
        tables.print_tables(self.comparisons)

    def save(self, path: str | Path) -> None:
        """As .html, .md, .tex or .csv."""
        from atebench.reporting.page import html

        writers: dict[str, Callable[[Sequence[Comparison]], str]] = {
            ".html": lambda own: html(own, self.prices, self.distances),
            ".md": tables.markdown,
            ".tex": tables.latex,
            ".csv": tables.comma_separated,
        }
        require_one_of("the report's format", suffix := Path(path).suffix.lower(), writers)
        write_output(Path(path), writers[suffix](self.comparisons))


def _distances(file: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_text(file))
        return {"model": stored["model"], "squared_mmd": dict(stored["squared_mmd"])}
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{file} was not written by atebench distance") from error


def report(*folders: str | Path, sentence_price: float = 0, hour_price: float = 0) -> Report:
    """Compare the finished runs in `folders`. The prices are of labelling a sentence and of an hour's computing."""
    require_between("the price of a sentence", sentence_price, 0)
    require_between("the price of an hour", hour_price, 0)
    paths = [Path(folder) for folder in folders]
    files = [file for path in paths if (file := path / DISTANCES_FILE).exists()]
    comparisons = compare([Run(folder) for folder in find_runs(paths)])
    return Report(comparisons, Prices(sentence_price, hour_price), list(map(_distances, files)))
