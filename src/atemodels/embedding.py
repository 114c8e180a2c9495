"""Texts as unit vectors, each computed once and kept on disk."""

import io
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from atedata.storage import cache_dir, digest, write_atomically
from atemodels.hub import revision

if TYPE_CHECKING:
    from atemodels.encoder import Encoder

Vectors = NDArray[np.float32]
_BLOCK_TEXTS = 4096


class Embedder:
    """With `max_tokens` only a text's start is read; otherwise a long text is the mean of its parts."""

    def __init__(self, model: str | Path, max_tokens: int | None = None) -> None:
        self._model, self._max_tokens = str(model), max_tokens

    @cached_property
    def _encoder(self) -> "Encoder":
        from atemodels.encoder import Encoder
        from atemodels.hardware import Hardware

        encoder = Encoder(self._model)
        encoder.prepare_inference(Hardware.choose())
        return encoder

    @cached_property
    def _identity(self) -> object:
        return revision(self._model), self._max_tokens

    def fresh(self, texts: Sequence[str]) -> Vectors:
        return self._encoder.embed(texts, self._max_tokens)

    def cached(self, texts: Iterable[str], count: int) -> Vectors:
        """In blocks, so that a large pool is never in memory as text, and an interrupted run goes on."""
        remaining, vectors = iter(texts), np.zeros((count, 0), dtype=np.float32)
        for start in tqdm(range(0, count, _BLOCK_TEXTS), desc="Embedding", unit="block", leave=False, delay=1):
            block = self._block(list(islice(remaining, _BLOCK_TEXTS)))
            if start == 0:
                vectors = np.empty((count, block.shape[1]), dtype=np.float32)
            vectors[start : start + len(block)] = block
        return vectors

    def __call__(self, texts: Sequence[str]) -> Vectors:
        return self.cached(texts, len(texts))

    def _block(self, texts: list[str]) -> Vectors:
        path = cache_dir() / "embeddings" / "v1" / f"{digest(self._identity, texts)}.npy"
        if not path.exists():
            np.save(content := io.BytesIO(), self.fresh(texts).astype(np.float16))
            write_atomically(path, content.getvalue())
        return np.asarray(np.load(path), dtype=np.float32)
