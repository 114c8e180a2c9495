"""The template ranker as a method."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from atemodels.trained import TrainedMethod
from templateate.settings import RankerSettings

if TYPE_CHECKING:
    from templateate.ranker import TemplateRanker


@dataclass(kw_only=True)
class TemplAte(TrainedMethod):
    version: ClassVar[int] = 1

    ranker: RankerSettings

    def network_settings(self) -> object:
        return self.ranker

    def new_network(self, golds: list[str]) -> "TemplateRanker":
        from templateate.ranker import TemplateRanker

        return TemplateRanker(self.model, self.ranker)

    def load_network(self, folder: Path) -> "TemplateRanker":
        from templateate.ranker import TemplateRanker

        return TemplateRanker.load(folder)
