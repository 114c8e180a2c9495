"""What all methods that prompt a chat model share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from atedata.documents import Document
from atedata.method import Account, Method, Task
from atedata.storage import digest
from promptate.dialogue import Dialogue
from promptate.formats import Flaw
from promptate.llm.base import Llm


@dataclass(kw_only=True)
class PromptedMethod(Method):
    # The folder of the shipped templates.
    templates: ClassVar[str]

    # A folder of templates that replace the shipped ones.
    prompts: str | None
    llm: Llm

    def __post_init__(self) -> None:
        self._flaws: Counter[str] = Counter()

    @cached_property
    def dialogue(self) -> Dialogue:
        return Dialogue(self.templates, self.prompts)

    def inputs(self) -> dict[str, str]:
        return {"prompts": digest(self.dialogue.sources), **self.llm.inputs()}

    def count_flaws(self, flaws: set[Flaw]) -> None:
        self._flaws.update([*flaws, "any"] if flaws else [])

    def account(self) -> Account:
        metrics = self.llm.usage() | {f"malformed/{kind}": self._flaws[kind] for kind in ("any", *Flaw)}
        return Account(self.llm.model_name, metrics, self.llm.provenance, self.llm.notes)

    def rehearse(self, task: Task, documents: Sequence[Document]) -> dict[str, float]:
        self.llm.rehearsing = True
        self.fit(task)
        self.extract(documents)
        return self.llm.usage()

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for name, source in self.dialogue.sources.items():
            (folder / name).write_text(source, encoding="utf-8")

    def load(self, folder: Path) -> None:
        self.dialogue = Dialogue(self.templates, str(folder))
