"""KeyBART-style generation as a method, with a pretrained model or one that is fine-tuned first."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from atedata.documents import Document
from atedata.errors import ImpossibleCombination, require_between
from atedata.keyphrases import digests, has_keyphrases
from atedata.method import Account, Method, Prediction, Task
from atedata.phrases import merged_by_rank, placed
from atedata.storage import digest, link_tree
from atemodels.hub import revision
from atemodels.recipe import Recipe
from atemodels.store import Workshop, trained_once, trainer_settings
from eval.scoring import scores


@dataclass(kw_only=True)
class KeyBart(Method):
    version: ClassVar[int] = 1

    model: str
    train: bool
    # A longer document is read in chunks, whose answers are merged by rank.
    source_tokens: int
    beams: int
    max_tokens: int
    recipe: Recipe
    trainer: dict[str, Any]
    seed: int

    def __post_init__(self) -> None:
        self.trainer = trainer_settings(self.trainer)
        require_between("method.source_tokens", self.source_tokens, 16, whole=True)
        require_between("method.beams", self.beams, 1, whole=True)
        require_between("method.max_tokens", self.max_tokens, 1, 1000, whole=True)
        self._weights: str | Path = self.model
        self._metrics: dict[str, float] = {}

    def inputs(self) -> dict[str, str]:
        return {self.model: revision(self.model)}

    def fit(self, task: Task) -> None:
        if not self.train:
            return
        if not (task.train and task.val):
            raise ImpossibleCombination(f"{self.name} needs training and validation data")
        key = digest(
            [type(self).__name__, self.version, self.inputs(), self.source_tokens, self.max_tokens, self.recipe],
            [self.trainer, self.seed, digests(task.train), digests(task.val), task.train[0].gold, task.gold],
        )
        folder, self._metrics = trained_once(task, key, self.trainer["devices"], self._train)
        self._weights = folder / "network"

    def _train(self, task: Task, workshop: Workshop) -> dict[str, float]:
        import torch

        from atemodels.hardware import Hardware
        from atemodels.lightning_module import Lesson
        from atemodels.training import train
        from templateate.generator import Generator

        torch.manual_seed(self.seed)
        network = Generator(self.model, self.source_tokens)
        network.prepare_training(Hardware.choose(self.trainer))
        for table in (network.pretrained.get_input_embeddings(), network.pretrained.get_output_embeddings()):
            table.requires_grad_(False)
        val = task.val[0]

        def validate(_: int) -> float:
            with tempfile.TemporaryDirectory(dir=workshop.scratch) as copy:
                network.save(Path(copy))
                predictions = self._generate(copy, val.documents, beams=1)
            f1: float = (
                scores(predictions, val, "standard")["f1@M"] if has_keyphrases(val) else scores(predictions, val)["f1"]
            )
            return f1

        lesson = Lesson(
            network,
            self.recipe,
            lambda _: (row for each in task.train for row in network.rows(each)),
            validate,
            self.seed,
        )
        metrics = train(lesson, self.trainer, workshop)
        network.save(workshop.product / "network")
        return metrics

    def _generate(self, weights: str | Path, documents: Sequence[Document], beams: int) -> list[Prediction]:
        from atemodels.hardware import Hardware
        from templateate.generator import Generator

        hardware, network = Hardware.choose(self.trainer), Generator(weights, self.source_tokens)
        network.prepare_inference(hardware)
        worded = [document for document in documents if document.sentences]
        lists = dict(
            zip((each.id for each in worded), network.write(worded, hardware, beams, self.max_tokens), strict=True)
        )
        return [
            Prediction.ranked(each.id, placed(each, merged_by_rank(lists.get(each.id, [])), self.for_keyphrases))
            for each in documents
        ]

    def extract(self, documents: Sequence[Document]) -> list[Prediction]:
        return self._generate(self._weights, documents, self.beams)

    def account(self) -> Account:
        return Account(self.model, self._metrics, supervised=True)

    def save(self, folder: Path) -> None:
        if self.train:
            link_tree(Path(self._weights), folder / "network")

    def load(self, folder: Path) -> None:
        self._weights = folder / "network" if self.train else self.model
