"""Labelled texts to choose demonstrations from, mapped from a file so that half a million cost no memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_BATCH_ROWS = 4096


class Demonstration(NamedTuple):
    text: str
    domain: str
    phrases: list[str]
    # The answer, as the method shows it.
    output: str
    # From the text that it is shown with: the squared MMD of the two points, from 0 to 2.
    distance: float | None = None


class Pool:
    def __init__(self, path: Path) -> None:
        import pyarrow as pa

        self.path, self._table = path, pa.ipc.open_file(pa.memory_map(str(path))).read_all()

    @staticmethod
    def write(path: Path, demonstrations: Iterable[Demonstration]) -> None:
        import pyarrow as pa

        text = pa.string()
        schema = pa.schema({"text": text, "domain": text, "phrases": pa.list_(text), "output": text})
        remaining = iter(demonstrations)
        with pa.ipc.new_file(str(path), schema) as file:
            while rows := [each._asdict() for each in islice(remaining, _BATCH_ROWS)]:
                file.write_batch(pa.RecordBatch.from_pylist(rows, schema))

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, index: int) -> Demonstration:
        return Demonstration(**self._table.slice(int(index), 1).to_pylist()[0])

    def __iter__(self) -> Iterator[Demonstration]:
        return (Demonstration(**row) for batch in self._table.to_batches() for row in batch.to_pylist())

    def has_phrases(self) -> NDArray[np.bool_]:
        import pyarrow.compute as pc

        return np.asarray(pc.list_value_length(self._table["phrases"]).to_numpy() > 0)
