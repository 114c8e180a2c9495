"""Definitions from the user's own file."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from atedata.documents import term_key
from atedata.errors import UserError
from atedata.stems import stemmed
from atedata.storage import digest
from atedata.tables import read_columns


@dataclass(frozen=True)
class DefinitionFile:
    definitions: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "DefinitionFile":
        rows = read_columns(path, "definition")
        if not (definitions := {term_key(term): " ".join(text.split()) for term, text in reversed(rows) if text}):
            raise UserError(
                f'method.knowledge: {path} has no definitions; it needs the columns "term" and "definition"'
            )
        return cls(definitions)

    @property
    def digest(self) -> str:
        return digest(self.definitions)

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows([("term", "definition"), *self.definitions.items()])

    def look_up(self, phrases: Sequence[str]) -> dict[str, str]:
        """By spelling, or else by stems."""
        by_stems = {stemmed(term): text for term, text in self.definitions.items()}
        found = {phrase: self.definitions.get(term_key(phrase)) or by_stems.get(stemmed(phrase)) for phrase in phrases}
        return {phrase: text for phrase, text in found.items() if text}
