"""Opening users' files within limits."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bs4.dammit import UnicodeDammit

from atedata.errors import UserError
from atedata.storage import write_atomically

MAX_BYTES = 200_000_000


def read_bytes(path: Path, limit: int | None = MAX_BYTES) -> bytes:
    try:
        if limit and path.stat().st_size > limit:
            raise UserError(f"{path} is over the limit of {limit // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path, limit: int | None = MAX_BYTES, is_html: bool = False) -> str:
    # A page that is not UTF-8 says itself what it is.
    encodings = ["utf-8"] if is_html else ["utf-8", "windows-1252"]
    text = UnicodeDammit(read_bytes(path, limit), user_encodings=encodings, is_html=is_html).unicode_markup
    if text is None or "\0" in text:
        raise UserError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text


def open_package(path: Path) -> io.BytesIO:
    """A DOCX or XLSX file, whose XML must be within the limit when unpacked."""
    content = io.BytesIO(read_bytes(path))
    if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > 2 * MAX_BYTES:
        raise UserError(f"{path} unpacks to over the limit of {2 * MAX_BYTES // 10**6} MB")
    return content


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Parsers raise all manner of errors for a damaged file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"{path} is damaged, protected, or not {kind} ({error})") from error


def write_output(path: Path, content: str | bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
