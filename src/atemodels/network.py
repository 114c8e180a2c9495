"""What a trained method supplies: a network with a loss and, for most, a probability for spans of text."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from atedata.documents import Corpus, Document
from atemodels.evidence import ScoredSpans
from atemodels.hardware import Hardware

# One training example, as plain lists. Its "size" is its length in tokens.
Row = dict[str, Any]


class Pretrained(nn.Module):
    def __init__(self, pretrained: Any, tokenizer: Any) -> None:
        super().__init__()
        self.pretrained, self.tokenizer = pretrained, tokenizer

    def save(self, folder: Path) -> None:
        self.pretrained.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def prepare_training(self, hardware: Hardware, documents: Iterable[Document] = ()) -> None:
        """`documents` are all that will be trained on."""
        self._choose_attention(hardware)

    def _choose_attention(self, hardware: Hardware) -> None:
        if hardware.attention == "eager":
            for module in self.pretrained.modules():
                if hasattr(module, "set_attn_implementation"):
                    module.set_attn_implementation("eager")

    def prepare_inference(self, hardware: Hardware) -> None:
        self._choose_attention(hardware)
        self.requires_grad_(False).eval().to(hardware.device, hardware.dtype)


class Trainable(Pretrained, ABC):
    @abstractmethod
    def collate(self, rows: list[Row]) -> Any: ...

    @abstractmethod
    def loss(self, batch: Any) -> tuple[Tensor, int]:
        """A sum and what it is divided by, so that processes can share a batch."""

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        return [{"params": [weight for weight in self.parameters() if weight.requires_grad], "lr": learning_rate}]


class Network(Trainable):
    @abstractmethod
    def rows(self, corpus: Corpus, rng: random.Random) -> list[Row]: ...

    @abstractmethod
    def score(self, documents: Sequence[Document], hardware: Hardware) -> ScoredSpans: ...


def freeze(module: nn.Module, hardware: Hardware) -> None:
    """Matrices go to the working precision once, where autocast would convert them at every step."""
    module.requires_grad_(False)
    for part in module.modules():
        if isinstance(part, nn.Linear):
            part.to(hardware.dtype)
