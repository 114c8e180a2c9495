"""A sentence encoder: the mean of a text's token vectors, at unit length."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from atedata.errors import UserError
from atemodels.batching import batches_by_length, padded, padding_mask
from atemodels.hardware import Hardware
from atemodels.hub import load_config, load_pretrained, load_weights
from atemodels.network import Pretrained
from atemodels.windows import token_chunks

# Sentence encoders are trained on texts of at most this length.
_CHUNK_TOKENS = 254


class Encoder(Pretrained):
    def __init__(self, model: str | Path) -> None:
        config, tokenizer = load_config(model, dropout=0), load_pretrained(AutoTokenizer, model)
        if config.is_encoder_decoder or None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise UserError(f"{model} is not a BERT-style encoder, which embedding needs")
        super().__init__(load_weights(AutoModel, model, config=config, dtype=torch.float32), tokenizer)

    def prepare_inference(self, hardware: Hardware) -> None:
        super().prepare_inference(hardware)
        self._batch_tokens = 2 * hardware.batch_tokens

    def chunks(self, text: str, max_tokens: int | None) -> list[list[int]]:
        if max_tokens:
            parts = [self.tokenizer(text, add_special_tokens=False, truncation=True, max_length=max_tokens).input_ids]
        else:
            parts = [ids for ids, _ in token_chunks(self.tokenizer, text, _CHUNK_TOKENS)]
        return [[self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id] for ids in parts]

    def forward(self, rows: Sequence[Sequence[int]]) -> Tensor:
        device = self.pretrained.device
        ids, mask = padded(rows, self.tokenizer.pad_token_id).to(device), padding_mask(rows).to(device)
        states = self.pretrained(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        return torch.nn.functional.normalize((states * mask[..., None]).sum(1), dim=-1)

    @torch.inference_mode()
    def embed(self, texts: Sequence[str], max_tokens: int | None) -> NDArray[np.float32]:
        parts = [(owner, row) for owner, text in enumerate(texts) for row in self.chunks(text, max_tokens)]
        sums = torch.zeros(len(texts), self.pretrained.config.hidden_size)
        for batch in batches_by_length([len(row) for _, row in parts], self._batch_tokens):
            owners, rows = zip(*(parts[index] for index in batch), strict=True)
            sums.index_add_(0, torch.tensor(owners), self(rows).cpu())
        return torch.nn.functional.normalize(sums, dim=-1).numpy()
