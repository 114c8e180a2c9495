"""Tables for the terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table

# Wide enough that no name is ever cut; a table takes only the width that it needs.
_WIDTH = 500


def new_table(text_columns: Sequence[str], number_columns: Sequence[str]) -> Table:
    numbers = (Column(heading, justify="right") for heading in number_columns)
    return Table(*text_columns, *numbers, box=box.SIMPLE_HEAD, pad_edge=False)


def print_plainly(*parts: Table | str) -> None:
    console = Console(markup=False, highlight=False, emoji=False, width=_WIDTH)
    for part in parts:
        console.print(part)
