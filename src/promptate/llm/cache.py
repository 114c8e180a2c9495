"""Replies on disk, a file each, which parallel jobs can share even on a network file system."""

import json
from dataclasses import asdict
from pathlib import Path

from atedata.storage import cache_dir, write_atomically
from promptate.llm.messages import Outcome, Refusal, Reply

_FORMAT = "v1"


class ReplyCache:
    def __init__(self) -> None:
        self._folder = cache_dir() / "replies" / _FORMAT

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.json"

    def get(self, key: str) -> Outcome | None:
        try:
            record = json.loads(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            # A power cut can leave an empty file; its request is simply made again.
            return None
        return Refusal(**record) if "reason" in record else Reply(**record, fresh=False)

    def put(self, key: str, outcome: Outcome) -> None:
        record = {name: value for name, value in asdict(outcome).items() if name != "fresh"}
        write_atomically(self._path(key), json.dumps(record))
