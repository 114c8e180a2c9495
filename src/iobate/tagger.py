"""An encoder with an IOB head and, optionally, a span head."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from atedata.documents import Corpus, Document
from atedata.errors import UserError
from atemodels.batching import batches_by_length, padded, padding_mask
from atemodels.evidence import FLOOR, ScoredSpans
from atemodels.hardware import Hardware
from atemodels.hub import load_config, load_pretrained, load_weights
from atemodels.int8 import use_int8
from atemodels.network import Network, Row, freeze
from atemodels.windows import Window, make_windows
from iobate.embeddings import SeenEmbeddings
from iobate.heads import TAGS, SpanHead, argmax_spans, iob_span_probabilities
from iobate.labels import window_labels
from iobate.settings import TaggerSettings

_WINDOW_SUBWORDS = 254
_PROBE = (
    "The pump moves 25 litres of oil (see Figure 2), while a valve holds the pressure. Le moteur tourne. Hij stopt."
)


class Tagger(Network):
    def __init__(
        self, model: str | Path, settings: TaggerSettings, golds: list[str], dtype: torch.dtype = torch.float32
    ) -> None:
        tokenizer = load_pretrained(AutoTokenizer, model)
        config = load_config(model, settings.dropout)
        if config.is_encoder_decoder or None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise UserError(f"{model} is not a BERT-style encoder, which the tagger needs")
        config.num_hidden_layers = min(settings.layers or config.num_hidden_layers, config.num_hidden_layers)
        super().__init__(load_weights(AutoModel, model, config=config, dtype=dtype), tokenizer)
        self.settings, self.golds = settings, golds
        if getattr(self.pretrained, "pooler", None) is not None:
            self.pretrained.pooler = None
        self.heads = nn.ModuleDict({"iob": nn.Linear(config.hidden_size, len(golds) * len(TAGS))})
        if settings.heads == 2:
            self.heads["span"] = SpanHead(config.hidden_size, len(golds), settings.max_words)
        self._capacity = min(_WINDOW_SUBWORDS, self.tokenizer.model_max_length - 2)

    def save(self, folder: Path) -> None:
        embeddings = self.pretrained.get_input_embeddings()
        if isinstance(embeddings, SeenEmbeddings):
            self.pretrained.set_input_embeddings(embeddings.whole_table())
        super().save(folder)
        self.pretrained.set_input_embeddings(embeddings)
        save_file(self.heads.state_dict(), folder / "heads.safetensors")
        description = {"settings": asdict(self.settings), "golds": self.golds}
        (folder / "tagger.json").write_text(json.dumps(description, indent=2), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, dtype: torch.dtype = torch.float32) -> "Tagger":
        """Weights that are stored in `dtype` are mapped, not read, so unused embeddings cost nothing."""
        description = json.loads((folder / "tagger.json").read_text(encoding="utf-8"))
        tagger = cls(folder, TaggerSettings(**description["settings"]), description["golds"], dtype)
        tagger.heads.load_state_dict(load_file(folder / "heads.safetensors"))
        return tagger

    def _layers(self) -> nn.ModuleList:
        return next(module for module in self.pretrained.modules() if isinstance(module, nn.ModuleList))

    def prepare_training(self, hardware: Hardware, documents: Iterable[Document] = ()) -> None:
        super().prepare_training(hardware, documents)
        frozen = self.settings.frozen_layers
        if frozen is None:
            ids = {id for each in documents for window in self._windows([each]) for id in self._inputs(window)["ids"]}
            table = self.pretrained.get_input_embeddings()
            self.pretrained.set_input_embeddings(SeenEmbeddings(table, ids | {self.tokenizer.pad_token_id}))
        else:
            freeze(self.pretrained.embeddings, hardware)
            self.pretrained.get_input_embeddings().to(hardware.dtype)
            freeze(self._layers()[:frozen], hardware)

    def prepare_inference(self, hardware: Hardware) -> None:
        super().prepare_inference(hardware)
        self.heads.float()
        if self.settings.int8 and hardware.has_fast_int8:
            use_int8(self._layers(), lambda: self.pretrained(**self.tokenizer(_PROBE, return_tensors="pt")))

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        return [
            {
                "params": [weight for weight in self.pretrained.parameters() if weight.requires_grad],
                "lr": learning_rate,
            },
            {"params": list(self.heads.parameters()), "lr": learning_rate * self.settings.head_rate},
        ]

    def _windows(self, documents: Sequence[Document]) -> list[Window]:
        own = self.settings
        return make_windows(documents, self.tokenizer, self._capacity, own.max_words, own.context, own.lowercase)

    def _inputs(self, window: Window) -> Row:
        ids = [self.tokenizer.cls_token_id, *(id for ids in window.pieces for id in ids), self.tokenizer.sep_token_id]
        return {"size": len(ids), "ids": ids, "word_sizes": [len(ids) for ids in window.pieces]}

    def rows(self, corpus: Corpus, rng: random.Random) -> list[Row]:
        windows = self._windows(corpus.documents)
        labels = window_labels(corpus, windows, self.golds, self.settings)
        return [self._inputs(window) | label for window, label in zip(windows, labels, strict=True)]

    def collate(self, rows: list[Row]) -> dict[str, Tensor]:
        ids = [row["ids"] for row in rows]
        batch = {"ids": padded(ids, self.tokenizer.pad_token_id), "mask": padding_mask(ids)}
        for name in rows[0].keys() - {"size", "ids"}:
            batch[name] = torch.from_numpy(np.concatenate([row[name] for row in rows]))
        width = batch["ids"].shape[1]
        batch["subwords"] = torch.cat([torch.arange(1, len(row) - 1) + width * n for n, row in enumerate(ids)])
        return batch

    def _word_vectors(self, batch: dict[str, Tensor]) -> Tensor:
        states = self.pretrained(input_ids=batch["ids"], attention_mask=batch["mask"]).last_hidden_state
        subwords: Tensor = states.flatten(0, 1).index_select(0, batch["subwords"]).float()
        sizes = batch["word_sizes"]
        if self.settings.pooling == "first":
            return subwords[sizes.cumsum(0) - sizes]
        sums = subwords.new_zeros(len(sizes), subwords.shape[1]).index_add(0, torch.repeat_interleave(sizes), subwords)
        return sums / sizes[:, None]

    def _tag_logits(self, words: Tensor) -> Tensor:
        logits: Tensor = self.heads["iob"](words)
        return logits.float().view(len(words), len(self.golds), len(TAGS))

    def loss(self, batch: dict[str, Tensor]) -> tuple[Tensor, int]:
        words = functional.dropout(self._word_vectors(batch), self.settings.dropout, self.training)
        weights = batch["weights"].float().view(len(words), -1, 1)
        tag_losses = functional.cross_entropy(self._tag_logits(words).flatten(0, 1), batch["tags"], reduction="none")
        total = (tag_losses.view(len(words), -1) * weights[:, 0]).sum()
        if "span" in self.heads:
            logits = self.heads["span"](words).float()
            is_term = batch["is_term"].view_as(logits).float()
            total = total + functional.binary_cross_entropy_with_logits(logits, is_term, weights, reduction="sum")
        return total, len(words) * len(self.golds)

    @torch.inference_mode()
    def score(self, documents: Sequence[Document], hardware: Hardware) -> ScoredSpans:
        windows = self._windows(documents)
        rows = [self._inputs(window) for window in windows]
        places, probabilities = [], []
        batches = batches_by_length([row["size"] for row in rows], hardware.batch_tokens)
        for indices in tqdm(batches, desc="Tagging", unit="batch", leave=False):
            batch = self.collate([rows[index] for index in indices])
            vectors = self._word_vectors({name: value.to(hardware.device) for name, value in batch.items()})
            words = [(windows[index], word) for index in indices for word in range(len(windows[index].words))]
            spans, scores = self._decode(vectors, [windows[index] for index in indices])
            places += [words[first][0].place(words[first][1], length) for first, length in spans]
            probabilities.append(scores.cpu().numpy())
        return ScoredSpans.joined(places, probabilities, len(self.golds) * self.settings.heads)

    def _decode(self, words: Tensor, windows: list[Window]) -> tuple[list[tuple[int, int]], Tensor]:
        """(first word, length) of the spans worth keeping, and their probabilities [spans, heads * golds]."""
        room = [size for window in windows for size in window.room]
        logits = self._tag_logits(words)
        if self.settings.decoder == "argmax":
            starts = [word == 0 or window.room[word - 1] == 1 for window in windows for word in range(len(window.room))]
            marked: dict[tuple[int, int], list[float]] = {}
            for first, length, gold, probability in argmax_spans(logits, room, starts):
                marked.setdefault((first, length), [0.0] * len(self.golds))[gold] = probability
            return list(marked), torch.tensor(list(marked.values())).view(-1, len(self.golds))
        limits = torch.tensor(room, device=words.device)
        scores = iob_span_probabilities(logits, limits, self.settings.max_words)
        if "span" in self.heads:
            scores = torch.cat([scores, self.heads["span"](words).sigmoid()], dim=-1)
        fits = torch.arange(self.settings.max_words, device=words.device) < limits[:, None]
        kept = fits & (scores.amax(-1) >= FLOOR)
        return [(first, extra + 1) for first, extra in kept.nonzero().tolist()], scores[kept]
