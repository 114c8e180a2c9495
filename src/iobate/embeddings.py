"""Training only the word embeddings that the training text uses."""

import torch
from torch import Tensor, nn


class SeenEmbeddings(nn.Module):
    """Other rows never get a gradient, yet in XLM-R they would take two thirds of the optimiser's memory and time."""

    ids: Tensor

    def __init__(self, table: nn.Embedding, ids: set[int]) -> None:
        super().__init__()
        self.table = table.requires_grad_(False)
        self.register_buffer("ids", torch.tensor(sorted(ids)), persistent=False)
        self.rows = nn.Parameter(table.weight[self.ids])

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(torch.searchsorted(self.ids, ids), self.rows)

    def whole_table(self) -> nn.Embedding:
        self.table.weight.data[self.ids] = self.rows.data
        return self.table
