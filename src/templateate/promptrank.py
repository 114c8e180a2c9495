"""PromptRank (Kong et al., 2023): how likely an encoder-decoder is to say that the document is about a candidate."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar

from atedata.documents import Document
from atedata.errors import require_between
from atedata.method import Account
from atemodels.candidates import Candidate
from atemodels.hub import load_pretrained, load_weights, revision
from atemodels.ranking import CandidateRanker

if TYPE_CHECKING:
    from templateate.packed import PackedScorer, Target


@dataclass(kw_only=True)
class PromptRank(CandidateRanker):
    version: ClassVar[int] = 1

    model: str
    # What the encoder reads before the quoted document, and the decoder before the candidate.
    source_prefix: str
    target_prefix: str
    length_factor: float
    position_factor: float
    # Every candidate is scored, against the first `source_tokens` of the part of the document where it first occurs.
    part_words: int
    source_tokens: int
    accelerator: str
    precision: str

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("method.source_tokens", self.source_tokens, 16, whole=True)
        require_between("method.part_words", self.part_words, 1, whole=True)
        require_between("method.length_factor", self.length_factor, 0)
        require_between("method.position_factor", self.position_factor, 0)

    def inputs(self) -> dict[str, str]:
        return {self.model: revision(self.model)}

    def account(self) -> Account:
        return Account(self.model)

    @cached_property
    def scorer(self) -> "PackedScorer":
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        from atemodels.hardware import Hardware
        from atemodels.network import Pretrained
        from templateate.framing import Framing
        from templateate.packed import PackedScorer

        hardware = Hardware.choose({"accelerator": self.accelerator, "precision": self.precision})
        self.network = Pretrained(
            load_weights(AutoModelForSeq2SeqLM, self.model), load_pretrained(AutoTokenizer, self.model)
        )
        self.network.prepare_inference(hardware)
        self._framing = Framing.of(self.network.pretrained, self.network.tokenizer, "en")
        self._batch_tokens = hardware.batch_tokens
        return PackedScorer(self.network.pretrained, self.network.tokenizer.pad_token_id)

    def _tokens(self, texts: Any) -> Any:
        return self.network.tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)[
            "input_ids"
        ]

    def questions(self, document: Document, candidates: list[Candidate]) -> tuple[list[list[int]], list["Target"]]:
        """The sources, and a target for each candidate."""
        from templateate.packed import Target

        frame = self._framing
        starts = [word.start() for word in re.finditer(r"\S+", document.text)][:: self.part_words]
        parts = [document.text[start:end].strip() for start, end in pairwise([*starts, len(document.text)])]
        room = self.source_tokens - len(frame.before_source) - len(frame.after_source)
        quoted = self._tokens([f'{self.source_prefix}"{part}"' for part in parts])
        sources = [[*frame.before_source, *ids[:room], *frame.after_source] for ids in quoted]
        # As in the authors' code, the start token takes the place of the prefix's first, and the score runs from the
        # prefix's last token to the one before the full stop. In T5 that is a space, which marks the phrase's end.
        lead = [*frame.before_target, *self._tokens(self.target_prefix)[1:]]
        phrases = self._tokens([f" {' '.join(own.text.lower().split())} ." for own in candidates])
        return sources, [
            Target(bisect_right(starts, own.spans[0][0]) - 1, [*lead, *ids[:-1][:room]], len(lead) - 1)
            for own, ids in zip(candidates, phrases, strict=True)
        ]

    def weights(self, document: Document, candidates: list[Candidate]) -> Sequence[float]:
        import torch

        scorer, length = self.scorer, len(document.text.split())
        sources, targets = self.questions(document, candidates)
        by_source: dict[int, list[int]] = {}
        for index in sorted(range(len(targets)), key=lambda index: list(targets[index].tokens)):
            by_source.setdefault(targets[index].source, []).append(index)
        weights = [0.0] * len(candidates)
        for source, indices in by_source.items():
            own = [targets[index]._replace(source=0) for index in indices]
            with torch.inference_mode():
                sums = scorer.score(scorer.encode([sources[source]]), own, self._batch_tokens).tolist()
            for index, target, total in zip(indices, own, sums, strict=True):
                lateness = candidates[index].positions[0] / length + self.position_factor / length**3
                weights[index] = lateness * total / (len(target.tokens) - target.scored_from) ** self.length_factor
        return weights
