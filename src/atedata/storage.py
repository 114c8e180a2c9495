"""Digests, the cache folder, and writes that survive a kill or a parallel job."""

import dataclasses
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError(f"cannot digest {type(value).__name__}")


def digest(*values: object) -> str:
    """SHA-256 of plain data. Dataclass fields with `compare=False` cannot change a result and are left out."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=_plain).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cache_dir() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "atebench"
    return Path(os.environ.get("ATEBENCH_CACHE") or default).expanduser()


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def lock_for(folder: Path) -> FileLock:
    locks = folder.parent / ".locks"
    locks.mkdir(parents=True, exist_ok=True)
    return FileLock(locks / folder.name)


def build_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Fill `folder` unless it exists. It appears whole or not at all, and parallel callers wait for the first."""
    if folder.exists():
        return folder
    with lock_for(folder):
        if not folder.exists():
            partial = folder.with_name(f".{folder.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            partial.rename(folder)
    return folder


def link_tree(source: Path, target: Path) -> None:
    """A copy that stands on its own, but takes no space where the file system has hard links."""

    def link_or_copy(file: str, copy: str) -> None:
        try:
            os.link(file, copy)
        except OSError:
            shutil.copy2(file, copy)

    shutil.copytree(source, target, copy_function=link_or_copy)
