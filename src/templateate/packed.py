"""Scoring many target sequences per source with an encoder-decoder.

A source is encoded once. Its targets form a prefix tree, which the decoder reads as one row: each node attends to its
ancestors and takes its depth as its position. Vocabulary logits are computed only where a normaliser is needed.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from atemodels.batching import batches_by_length, padded, padding_mask

# Architectures whose positions can be set per node. Any other is scored one target to a row.
_ABSOLUTE_POSITIONS = {"bart", "mbart", "m2m_100", "marian", "pegasus"}
_RELATIVE_POSITIONS = {"t5", "mt5"}
# Attention grows with the square of a row, so a large tree is divided.
_MAX_NODES = 256
_VOCABULARY_ROWS = 512


class Target(NamedTuple):
    """`tokens` begin with the decoder's start token. The score sums the log-probabilities of `tokens[scored_from:]`.

    Without `normalised` it may be off by a constant of the preceding tokens, which cancels when rivals are compared.
    """

    source: int
    tokens: Sequence[int]
    scored_from: int
    normalised: bool = True


class Encoded(NamedTuple):
    states: Tensor
    mask: Tensor


@dataclass
class _Tree:
    source: int
    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    children: dict[tuple[int, int], int] = field(default_factory=dict)
    # (node, following token, index of the target, normalised)
    reads: list[tuple[int, int, int, int]] = field(default_factory=list)

    def add(self, target: Target, index: int) -> None:
        node = -1
        for depth, token in enumerate(target.tokens[:-1]):
            parent, node = node, self.children.setdefault((node, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.parents.append(parent)
                self.depths.append(depth)
            if depth + 1 >= target.scored_from:
                self.reads.append((node, target.tokens[depth + 1], index, target.normalised))


def _ancestry(trees: Sequence[_Tree], width: int) -> Tensor:
    visible = np.tile(np.eye(width, dtype=bool), (len(trees), 1, 1))
    for row, tree in zip(visible, trees, strict=True):
        for node, parent in enumerate(tree.parents):
            if parent >= 0:
                row[node] |= row[parent]
    return torch.from_numpy(visible)


class PackedScorer:
    def __init__(self, model: Any, pad_token_id: int) -> None:
        self._model, self._pad = model, pad_token_id
        self._packs = model.config.model_type in _ABSOLUTE_POSITIONS | _RELATIVE_POSITIONS

    def encode(self, sources: Sequence[Sequence[int]]) -> Encoded:
        ids, mask = padded(sources, self._pad).to(self._model.device), padding_mask(sources).to(self._model.device)
        return Encoded(self._model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state, mask)

    def score(self, encoded: Encoded, targets: Sequence[Target], batch_tokens: int) -> Tensor:
        totals = torch.zeros(len(targets), device=self._model.device)
        trees = self._trees(targets)
        for indices in batches_by_length([len(tree.tokens) for tree in trees], batch_tokens):
            batch = [trees[index] for index in indices]
            width = len(batch[0].tokens)
            reads = [(row * width + node, *rest) for row, tree in enumerate(batch) for node, *rest in tree.reads]
            nodes, tokens, owners, normalised = torch.tensor(reads, device=totals.device).view(-1, 4).T
            sources = [tree.source for tree in batch]
            inputs = {
                "encoder_outputs": BaseModelOutput(last_hidden_state=encoded.states[sources]),
                "attention_mask": encoded.mask[sources],
                "decoder_input_ids": padded([tree.tokens for tree in batch], self._pad).to(totals.device),
                "use_cache": False,
            }
            if self._packs:
                scores = self._read(self._decode_trees(batch, inputs), nodes, tokens, normalised.bool())
            else:
                scores = self._model(**inputs).logits.flatten(0, 1).float().log_softmax(-1)[nodes, tokens]
            totals = totals.index_add(0, owners, scores)
        return totals

    def _trees(self, targets: Sequence[Target]) -> list[_Tree]:
        """Targets that share a prefix should be neighbours."""
        trees: list[_Tree] = []
        for index, target in enumerate(targets):
            fits = bool(trees) and len(trees[-1].tokens) + len(target.tokens) <= _MAX_NODES
            if not (self._packs and fits and trees[-1].source == target.source):
                trees.append(_Tree(target.source))
            trees[-1].add(target, index)
        return trees

    def _decode_trees(self, trees: Sequence[_Tree], inputs: dict[str, Any]) -> Tensor:
        """The input of the vocabulary projection at every node."""
        device, dtype = self._model.device, self._model.dtype
        depths = padded([tree.depths for tree in trees], 0).to(device)
        hidden = ~_ancestry(trees, depths.shape[1]).to(device)[:, None]
        mask = torch.zeros(hidden.shape, dtype=dtype, device=device).masked_fill_(hidden, torch.finfo(dtype).min)
        states: list[Tensor] = []

        def intercept(_: object, arguments: tuple[Tensor]) -> Tensor:
            states.append(arguments[0])
            return arguments[0][:, :0]

        with ExitStack() as hooks:
            hooks.enter_context(self._model.get_output_embeddings().register_forward_pre_hook(intercept))
            bias = hooks.enter_context(self._positions_from(depths))
            self._model(**inputs, decoder_attention_mask=mask if bias is None else mask + bias)
        return states[0].flatten(0, 1)

    @contextmanager
    def _positions_from(self, depths: Tensor) -> Iterator[Tensor | None]:
        """Make the decoder take positions from `depths`. Yields the attention bias, where that is how it does."""
        decoder = self._model.get_decoder()
        if self._model.config.model_type in _ABSOLUTE_POSITIONS:
            # The table comes for positions 0, 1, 2 and so on, with or without a batch dimension.
            with decoder.embed_positions.register_forward_hook(
                lambda _, __, table: table.reshape(-1, *table.shape[-2:])[0][depths]
            ):
                yield None
            return
        attention = decoder.block[0].layer[0].SelfAttention
        longest = int(depths.max()) + 1
        table = attention.compute_bias(longest, longest)[0]
        with attention.relative_attention_bias.register_forward_hook(lambda _, __, own: torch.zeros_like(own)):
            yield table[:, depths[:, :, None], depths[:, None, :]].transpose(0, 1)

    def _read(self, states: Tensor, nodes: Tensor, tokens: Tensor, normalised: Tensor) -> Tensor:
        head = self._model.get_output_embeddings()
        bias = getattr(self._model, "final_logits_bias", None)
        scores: Tensor = (states[nodes].float() * head.weight[tokens].float()).sum(-1)
        scores = scores if bias is None else scores + bias[0, tokens].float()
        needed, places = nodes[normalised].unique(return_inverse=True)
        if not len(needed):
            return scores
        wanted, parts = tokens[normalised], []
        for chunk_start in range(0, len(needed), _VOCABULARY_ROWS):
            logits = head(states[needed[chunk_start : chunk_start + _VOCABULARY_ROWS]]).float()
            inside = ((places >= chunk_start) & (places < chunk_start + _VOCABULARY_ROWS)).nonzero()[:, 0]
            log_probabilities = (logits if bias is None else logits + bias).log_softmax(-1)
            parts.append((inside, log_probabilities[places[inside] - chunk_start, wanted[inside]]))
        order, values = (torch.cat(column) for column in zip(*parts, strict=True))
        return scores.index_put((normalised.nonzero()[order, 0],), values)
