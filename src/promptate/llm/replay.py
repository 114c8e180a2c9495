"""Recorded replies, matched by sentence and occurrence."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from atedata.errors import UserError
from atedata.storage import file_digest
from promptate.llm.base import Llm
from promptate.llm.messages import Outcome, Reply, Request

_DESCRIPTIVE_NAME = re.compile(
    r"(?P<model>.+)\.(?P<lang>[a-z]{2})\.(?P<gold>ann|nes)\.(?P<format>iob|list|markup)\.jsonl(?:\.gz)?"
)


@dataclass(kw_only=True)
class ReplayLlm(Llm):
    provenance: ClassVar[str] = "replayed"
    notes: ClassVar[tuple[str, ...]] = (
        "Replayed from a recording made with the paper's prompts, whose demonstrations are test sentences "
        "that stay in the scored set.",
    )

    path: str = field(compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._file = Path(str(self.path)).expanduser()
        if not self._file.is_file():
            raise UserError(f"llm.path: {self._file} is not a file")
        self._described = _DESCRIPTIVE_NAME.fullmatch(self._file.name)

    @property
    def model_name(self) -> str:
        return self._described["model"] if self._described else self._file.name

    def inputs(self) -> dict[str, str]:
        return {self._file.name: file_digest(self._file)}

    def check_task(self, task: Mapping[str, str]) -> None:
        for setting, wanted in task.items():
            if self._described and (recorded := self._described[setting]) != wanted:
                raise UserError(f"{self._file.name} was recorded with {setting} {recorded}, but this run has {wanted}")

    def _recorded(self) -> dict[str, list[str]]:
        replies: dict[str, list[str]] = {}
        try:
            with (gzip.open if self._file.suffix == ".gz" else open)(self._file, "rt", encoding="utf-8-sig") as lines:
                for record in (json.loads(line) for line in lines if line.strip()):
                    replies.setdefault(" ".join(record["sentence"].split()), []).append(record["reply"] + "")
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f'{self._file} is not JSON Lines of "sentence" and "reply" ({error!r})') from error
        return replies

    def complete(self, requests: Sequence[Request]) -> list[Outcome]:
        recorded = self._recorded()
        asked: Counter[str] = Counter()
        outcomes: list[Outcome] = []
        for request in requests:
            replies = recorded.get(request.subject, [])
            if asked[request.subject] >= len(replies):
                raise UserError(
                    f"{self._file.name} does not fit this data: it has no reply to occurrence "
                    f"{asked[request.subject] + 1} of {request.subject[:80]!r}"
                )
            text = replies[asked[request.subject]]
            # A recording has no token counts, so they are estimated where a cost is asked for.
            tokens = (self.prompt_tokens(request), self.count_tokens(text)) if self.input_price is not None else (0, 0)
            outcomes.append(Reply(text, tokens[0], tokens[1], fresh=False))
            asked[request.subject] += 1
        return outcomes
