"""The tagger as a method."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from atedata.method import Task
from atemodels.trained import TrainedMethod
from iobate.settings import TaggerSettings

if TYPE_CHECKING:
    from iobate.tagger import Tagger


@dataclass(kw_only=True)
class IobAte(TrainedMethod):
    version: ClassVar[int] = 1

    tagger: TaggerSettings

    def network_settings(self) -> object:
        return self.tagger

    def golds(self, task: Task) -> list[str]:
        return sorted(task.train[0].annotations) if self.tagger.all_golds else [task.train[0].gold]

    def outputs(self, golds: list[str], gold: str) -> list[int]:
        return [head * len(golds) + golds.index(gold) for head in range(self.tagger.heads)]

    def new_network(self, golds: list[str]) -> "Tagger":
        from iobate.tagger import Tagger

        return Tagger(self.model, self.tagger, golds)

    def load_network(self, folder: Path) -> "Tagger":
        from iobate.tagger import Tagger

        return Tagger.load(folder, self._hardware.dtype)
