"""`atebench distance`: how far apart corpora or domains are."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

from atebench.corpora import named_corpus
from atebench.table import new_table, print_plainly
from atedata.documents import Document
from atedata.errors import UserError, require_between
from atedata.files import write_output
from atedata.folders import read_collection
from atedata.segmenting import chunks
from atemodels.embedding import Embedder

# A domain may have only two documents, so the points are passages.
_PASSAGE_WORDS = 100
_GAMMA = 1.0


def _documents(name: str) -> Sequence[Document]:
    if "/" in name or not Path(name).exists():
        try:
            return named_corpus(name).documents
        except UserError:
            if not Path(name).exists():
                raise
    return read_collection([Path(name)], "en").whole()


def distances(names: Sequence[str], model: str, passages: int) -> dict[str, dict[str, float]]:
    """The squared MMD of every pair, from a fixed sample of each one's passages."""
    import torch

    from atemodels.mmd import squared_mmd

    require_between("--passages", passages, 2, whole=True)
    embedder, vectors = Embedder(model), {}
    for name in names:
        texts = sorted({each.text_of(words) for each in _documents(name) for words in chunks(each, _PASSAGE_WORDS)})
        if len(texts) < 2:
            raise UserError(f"{name} has too little text: a distance needs two passages of {_PASSAGE_WORDS} words")
        vectors[name] = torch.from_numpy(embedder(random.Random(0).sample(texts, min(passages, len(texts)))))
    # The unbiased estimate can fall a little under zero.
    return {a: {b: max(float(squared_mmd(x, y, _GAMMA)), 0) for b, y in vectors.items()} for a, x in vectors.items()}


def print_distances(names: Sequence[str], model: str, passages: int, output: Path | None) -> None:
    if len(set(names)) < 2:
        raise UserError("a distance needs two different corpora or folders")
    squared = distances(names, model, passages)
    table = new_table(["Squared MMD"], list(squared))
    for name, row in squared.items():
        table.add_row(name, *(f"{value:.4f}" for value in row.values()))
    print_plainly(table)
    if output:
        write_output(output, json.dumps({"model": model, "squared_mmd": squared}, indent=2))
