"""Attention over a prompt prefix that all rows of a batch share, computed and stored once."""

from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface

ATTENTION = "shared_prefix"
# Plain softmax attention with rotary positions: no soft cap, sinks or recurrent layers.
_PLAIN_ARCHITECTURES = {"llama", "mistral", "qwen2", "qwen3", "smollm3", "olmo2", "granite"}

# For each layer, keys and values of shape [key-value heads, prefix length, head size].
Prefix = list[tuple[Tensor, Tensor]]


def can_share_prefix(config: Any) -> bool:
    return config.model_type in _PLAIN_ARCHITECTURES and not getattr(config, "sliding_window", None)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, *, scaling: float, prefix: Prefix, **_: Any
) -> tuple[Tensor, None]:
    """`key`, `value` and the additive `mask` cover each row's own tokens. Every token sees the whole prefix."""
    rows, heads, length, size = query.shape
    groups = key.shape[1]
    prefix_keys, prefix_values = prefix[module.layer_idx]
    grouped = (query * scaling).reshape(rows, groups, -1, size)
    own = (grouped @ key.mT).view(rows, heads, length, -1).add_(mask).view(rows, groups, grouped.shape[2], -1)
    # With the rows folded into the queries, each head reads the prefix in a single product.
    shared = (grouped.transpose(0, 1).flatten(1, 2) @ prefix_keys.mT).unflatten(1, (rows, -1))
    weights = torch.cat([shared, own.transpose(0, 1)], dim=-1).softmax(-1)
    on_prefix, on_own = weights.split([shared.shape[-1], own.shape[-1]], dim=-1)
    from_prefix = (on_prefix.flatten(1, 2) @ prefix_values).unflatten(1, (rows, -1)).transpose(0, 1)
    output = on_own.transpose(0, 1) @ value + from_prefix
    return output.reshape(rows, heads, length, size).transpose(1, 2).contiguous(), None


AttentionInterface.register(ATTENTION, _attend)


def read_prefix(model: Any, tokens: list[int]) -> Prefix:
    """Run the prefix, and switch the model to the attention that uses it."""
    model.set_attn_implementation("sdpa")
    cache = model(input_ids=torch.tensor([tokens], device=model.device), use_cache=True, logits_to_keep=1).cache
    model.set_attn_implementation(ATTENTION)
    return [(layer.keys[0].contiguous(), layer.values[0].contiguous()) for layer in cache.layers]


def own_mask(real: Tensor, queries: int, dtype: torch.dtype) -> Tensor:
    """The additive mask of the last `queries` tokens, from which tokens [rows, length] are not padding."""
    places = torch.arange(real.shape[1], device=real.device)
    hidden = (places > places[-queries:, None]) | ~real[:, None, None, :]
    return torch.zeros(hidden.shape, dtype=dtype, device=real.device).masked_fill_(hidden, torch.finfo(dtype).min)
