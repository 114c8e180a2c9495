"""Ranks every n-gram by the likelihood of "X is a term" against that of "X is not a term"."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from atedata.documents import Corpus, Document
from atemodels.batching import batches_by_length
from atemodels.evidence import ScoredSpans
from atemodels.hardware import Hardware
from atemodels.hub import load_config, load_pretrained, load_weights
from atemodels.network import Network, Row
from atemodels.windows import Window, make_windows, word_pieces
from templateate.framing import Framing
from templateate.packed import Encoded, PackedScorer, Target
from templateate.settings import RankerSettings


@dataclass(frozen=True)
class Templates:
    """Both templates in one language, as tokens. They part at `positive[shared]` and `negative[shared]`."""

    framing: Framing
    lead: list[int]
    positive: list[int]
    negative: list[int]
    shared: int

    def source(self, window: Window) -> list[int]:
        return [*self.framing.before_source, *(id for ids in window.pieces for id in ids), *self.framing.after_source]

    def verdicts(self, source: int, candidate: list[int]) -> list[Target]:
        """The positive and the negative template, up to the token that tells them apart."""
        stem = [*self.lead, *candidate, *self.positive[: self.shared]]
        return [Target(source, [*stem, end[self.shared]], len(stem), False) for end in (self.positive, self.negative)]

    def endings(self, source: int, candidate: list[int]) -> list[Target]:
        """Both whole templates, scored after that token."""
        scored_from = len(self.lead) + len(candidate) + self.shared + 1
        return [Target(source, [*self.lead, *candidate, *end], scored_from) for end in (self.positive, self.negative)]


class Candidate(NamedTuple):
    first: int
    length: int
    tokens: list[int]


class TemplateRanker(Network):
    def __init__(self, model: str | Path, settings: RankerSettings) -> None:
        config = load_config(model, settings.dropout)
        pretrained = load_weights(AutoModelForSeq2SeqLM, model, config=config, dtype=torch.float32)
        super().__init__(pretrained, load_pretrained(AutoTokenizer, model))
        self.settings = settings
        self.scorer = PackedScorer(pretrained, self.tokenizer.pad_token_id)
        self._templates: dict[str, Templates] = {}

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / "ranker.json").write_text(json.dumps(asdict(self.settings), indent=2), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "TemplateRanker":
        return cls(folder, RankerSettings(**json.loads((folder / "ranker.json").read_text(encoding="utf-8"))))

    def prepare_training(self, hardware: Hardware, documents: Iterable[Document] = ()) -> None:
        super().prepare_training(hardware, documents)
        self._batch_tokens = hardware.batch_tokens
        if self.settings.freeze_embeddings:
            self.pretrained.get_input_embeddings().requires_grad_(False)
            self.pretrained.get_output_embeddings().requires_grad_(False)

    def templates(self, lang: str) -> Templates:
        if lang not in self._templates:
            framing = Framing.of(self.pretrained, self.tokenizer, self.settings.language_codes.get(lang, lang))
            lead, positive = map(self._tokens, self.settings.words_around(self.settings.positive))
            negative = self._tokens(self.settings.words_around(self.settings.negative)[1])
            positive, negative = positive + framing.after_target, negative + framing.after_target
            shared = next(index for index, (a, b) in enumerate(zip(positive, negative, strict=False)) if a != b)
            self._templates[lang] = Templates(framing, framing.before_target + lead, positive, negative, shared)
        return self._templates[lang]

    def _tokens(self, words: list[str]) -> list[int]:
        pieces = word_pieces(self.tokenizer, set(words), self.settings.source_tokens)
        return [id for word in words for id in pieces[word]]

    def windows(self, documents: Sequence[Document]) -> list[Window]:
        return make_windows(documents, self.tokenizer, self.settings.source_tokens, reach=self.settings.max_words)

    def candidates(self, window: Window) -> list[Candidate]:
        return [
            Candidate(first, length, [id for ids in window.pieces[first : first + length] for id in ids])
            for first, room in enumerate(window.room)
            for length in range(1, min(room, self.settings.max_words) + 1)
        ]

    def rows(self, corpus: Corpus, rng: random.Random) -> list[Row]:
        windows = self.windows(corpus.documents)
        keys = [window.span_keys(corpus.documents[window.document].text, self.settings.max_words) for window in windows]
        counts = Counter(key for window_keys in keys for starting in window_keys for key in starting)
        terms_in = [corpus.annotation.terms_in(document) for document in corpus.documents]
        rows = []
        for window, window_keys in zip(windows, keys, strict=True):
            gold = terms_in[window.document]
            kept = [
                (tokens, key)
                for first, length, tokens in self.candidates(window)
                if (key := window_keys[first][length - 1]) in gold or rng.random() < self.settings.negatives
            ]
            if kept:
                source = self.templates(corpus.lang).source(window)
                is_term = [key in gold for _, key in kept]
                terms = [index for index, label in enumerate(is_term) if label]
                rows.append(
                    {
                        "size": len(source),
                        "lang": corpus.lang,
                        "source": source,
                        "candidates": [tokens for tokens, _ in kept],
                        "is_term": is_term,
                        "weights": [counts[key] ** -float(self.settings.rarity) for _, key in kept],
                        "teaches_endings": rng.choice(terms if terms and rng.random() < 0.5 else range(len(kept))),
                    }
                )
        return rows

    def collate(self, rows: list[Row]) -> list[Row]:
        return rows

    def loss(self, batch: list[Row]) -> tuple[Tensor, int]:
        encoded = self.scorer.encode([row["source"] for row in batch])
        weights = torch.tensor([weight for row in batch for weight in row["weights"]], device=encoded.states.device)
        if self.settings.loss == "template":
            return self._template_loss(encoded, batch, weights)
        return self._verdict_loss(encoded, batch, weights)

    def _template_loss(self, encoded: Encoded, batch: list[Row], weights: Tensor) -> tuple[Tensor, int]:
        targets = [
            self.templates(row["lang"]).endings(index, tokens)[not is_term]._replace(scored_from=1)
            for index, row in enumerate(batch)
            for tokens, is_term in zip(row["candidates"], row["is_term"], strict=True)
        ]
        scores = self.scorer.score(encoded, targets, self._batch_tokens)
        return -(scores * weights).sum(), sum(len(target.tokens) - 1 for target in targets)

    def _verdict_loss(self, encoded: Encoded, batch: list[Row], weights: Tensor) -> tuple[Tensor, int]:
        """The candidate's own tokens cancel between the templates. The endings never vary, so a few teach them."""
        targets = []
        for index, row in enumerate(batch):
            templates = self.templates(row["lang"])
            targets += [target for tokens in row["candidates"] for target in templates.verdicts(index, tokens)]
            targets += templates.endings(index, row["candidates"][row["teaches_endings"]])
        scores = self.scorer.score(encoded, targets, self._batch_tokens)
        is_ending = torch.tensor([target.normalised for target in targets], device=scores.device)
        is_term = torch.tensor([label for row in batch for label in row["is_term"]], device=scores.device)
        margins = _margins(scores[~is_ending])
        verdicts = functional.binary_cross_entropy_with_logits(margins, is_term.float(), weights, reduction="sum")
        return verdicts - scores[is_ending].sum(), len(weights)

    @torch.inference_mode()
    def score(self, documents: Sequence[Document], hardware: Hardware) -> ScoredSpans:
        windows = self.windows(documents)
        templates = [self.templates(documents[window.document].lang) for window in windows]
        sources = [own.source(window) for own, window in zip(templates, windows, strict=True)]
        places, probabilities = [], []
        batches = batches_by_length([len(source) for source in sources], hardware.batch_tokens)
        for indices in tqdm(batches, desc="Ranking", unit="batch", leave=False):
            encoded = self.scorer.encode([sources[index] for index in indices])
            found = [
                (row, index, each) for row, index in enumerate(indices) for each in self.candidates(windows[index])
            ]
            verdicts = [target for row, index, each in found for target in templates[index].verdicts(row, each.tokens)]
            margins = _margins(self.scorer.score(encoded, verdicts, hardware.batch_tokens))

            passed = (margins.sigmoid() >= self.settings.screen).nonzero()[:, 0]
            found = [found[place] for place in passed.tolist()]
            endings = [target for row, index, each in found for target in templates[index].endings(row, each.tokens)]
            margins = margins[passed] + _margins(self.scorer.score(encoded, endings, hardware.batch_tokens))
            probabilities.append(margins.sigmoid()[:, None].cpu().numpy())
            places += [windows[index].place(each.first, each.length) for _, index, each in found]
        return ScoredSpans.joined(places, probabilities, 1)


def _margins(pairs: Tensor) -> Tensor:
    return pairs[0::2] - pairs[1::2]
