"""The retriever's network and its losses."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from atemodels.encoder import Encoder
from atemodels.mmd import squared_mmd
from atemodels.network import Row, Trainable
from promptate.retrieval.settings import Retrieval


def contrastive_loss(queries: Tensor, passages: Tensor, temperature: float, ignored: Tensor | None = None) -> Tensor:
    """Query i's positive is passage i; every other passage that is not `ignored` for it is a negative."""
    logits = queries @ passages.T / temperature
    logits = logits if ignored is None else logits.masked_fill(ignored, -torch.inf)
    return functional.cross_entropy(logits, torch.arange(len(queries), device=queries.device))


def orthogonality_loss(source: Tensor, target: Tensor) -> Tensor:
    """The absolute cosine of the two means, plus that of the two variances."""
    means = functional.cosine_similarity(source.mean(0), target.mean(0), dim=0)
    variances = functional.cosine_similarity(source.var(0), target.var(0), dim=0)
    return means.abs() + variances.abs()


class DualEncoder(Trainable):
    def __init__(self, settings: Retrieval) -> None:
        query, passage = Encoder(settings.encoder), Encoder(settings.encoder)
        super().__init__(nn.ModuleDict({"query": query, "passage": passage}), query.tokenizer)
        self.settings = settings
        for encoder in (query, passage):
            encoder.pretrained.get_input_embeddings().requires_grad_(False)

    def save(self, folder: Path) -> None:
        for name, encoder in self.pretrained.items():
            encoder.save(folder / name)

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self.pretrained["query"].chunks(text, self.settings.tokens)[0]
        return ids

    def collate(self, rows: list[Row]) -> list[Row]:
        return rows

    def loss(self, batch: list[Row]) -> tuple[Tensor, int]:
        own = self.settings
        queries = self.pretrained["query"]([row["query"] for row in batch])
        passages = self.pretrained["passage"]([row[kind] for kind in ("positive", "negative") for row in batch])
        # Another row's passage may be this query itself, or one of its positives.
        shown = [row[f"{kind}_index"] for kind in ("positive", "negative") for row in batch]
        ignored = [
            [index in row["related"] and at != place for at, index in enumerate(shown)]
            for place, row in enumerate(batch)
        ]
        adapts = (own.mmd_weight or own.orthogonality_weight) and len(batch) > 1
        targets = self.pretrained["query"]([row["target"] for row in batch]) if adapts else None
        with torch.autocast(queries.device.type, enabled=False):
            loss = contrastive_loss(queries, passages, own.temperature, torch.tensor(ignored, device=queries.device))
            if targets is not None:
                loss = loss + own.mmd_weight * squared_mmd(queries, targets, own.gamma)
                loss = loss + own.orthogonality_weight * orthogonality_loss(queries, targets)
        return loss * len(batch), len(batch)
