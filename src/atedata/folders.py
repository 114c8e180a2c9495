"""Users' files and folders as documents. One bad file does not stop the others."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from atedata.documents import Document
from atedata.errors import UserError
from atedata.formats import NotADocument, PartlyScanned, cleaned, read_texts
from atedata.matching import is_wordlike
from atedata.segmenting import raw_document

# About 30 million words.
MAX_CHARACTERS = 200_000_000
# A shorter text does not show its own language reliably, and takes the collection's.
_TELLING_CHARACTERS = 1000
_SURE = 0.5


@dataclass
class Folder:
    documents: list[Document] = field(default_factory=list)
    # Files that could not be read in full, and files that were empty or not documents.
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def whole(self) -> list[Document]:
        """For a benchmark, whose scores a missing file would change."""
        if self.failures:
            raise UserError("; ".join(self.failures))
        return self.documents


def files_under(path: Path) -> Iterator[Path]:
    """In order, without hidden files and Office's lock files."""
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if not path.is_dir():
        yield path
    seen = set()
    for parent, folders, files in os.walk(path, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith((".", "~$")))


def language_code(lang: str) -> str:
    """`en` from `en`, `EN` or `en-GB`."""
    if not (code := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", str(lang).lower())):
        raise UserError(f"the language is {lang!r}; give a code such as en, fr or nl")
    return code[1]


def languages_of(texts: Sequence[str]) -> list[str]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def language(text: str, otherwise: str) -> str:
        step = max(len(text) // 10, 300)
        lang, probability = identifier.classify(
            " ".join(text[at : at + 300] for at in range(0, len(text), step)).lower()
        )
        return str(lang) if probability > _SURE else otherwise

    common = language(" ".join(text[:3000] for text in texts[:: len(texts) // 50 + 1]), "en")
    return [language(text, common) if len(text) >= _TELLING_CHARACTERS else common for text in texts]


def read_collection(
    paths: Sequence[Path], lang: str | None, domain: str = "", ignored: Collection[Path] = ()
) -> Folder:
    """A document's id is its file's path, from inside the folder if only one is given."""
    folder, characters = Folder(), 0
    base = paths[0] if len(paths) == 1 and paths[0].is_dir() else None
    files = {file.resolve(): file for path in paths for file in files_under(path)}
    texts: dict[str, str] = {}
    skipped = {path.resolve() for path in ignored}
    for file in tqdm([file for real, file in files.items() if real not in skipped], "Reading", leave=False, delay=1):
        try:
            own = read_texts(file)
        except PartlyScanned as error:
            own = {"": error.text}
            folder.failures.append(str(error))
        except UserError as error:
            is_harmless = isinstance(error, NotADocument) and file not in paths
            (folder.notices if is_harmless else folder.failures).append(str(error))
            continue
        name = cleaned((file.relative_to(base) if base else file).as_posix())
        worded = {name + suffix: cleaned(text) for suffix, text in own.items() if is_wordlike(text)}
        if not worded:
            folder.notices.append(f"{file} is empty")
        texts |= worded
        if (characters := characters + sum(map(len, worded.values()))) > MAX_CHARACTERS:
            raise UserError(f"the documents are over the limit of {MAX_CHARACTERS:,} characters; take them in parts")
    languages = [language_code(lang)] * len(texts) if lang else languages_of([*texts.values()])
    folder.documents = [
        raw_document(id, text, own, domain) for (id, text), own in zip(texts.items(), languages, strict=True)
    ]
    return folder
