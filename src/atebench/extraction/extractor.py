"""`atebench extract`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from atebench.extraction.choice import Choice
from atebench.extraction.entries import Grouper, Lists, Term
from atebench.extraction.glossary import Glossary
from atedata.documents import Document
from atedata.errors import UserError, require_between
from atedata.folders import read_collection
from atedata.method import Prediction
from atedata.review import ACCEPT, REJECT, read_decided, read_listed

Files = str | Path | Sequence[str | Path]


def _paths(files: Files) -> list[Path]:
    return [Path(file).expanduser() for file in ([files] if isinstance(files, str | Path) else files)]


def _lists(known: list[Path], stop: list[Path], reviewed: list[Path]) -> Lists:
    # Of two decisions on a term, the later file's holds.
    decided = {each.spellings[0].lower(): each for path in reviewed for each in read_listed(path) if each.decision}
    if reviewed and not decided:
        raise UserError(f'{reviewed[0]} has no "{ACCEPT}" or "{REJECT}" in a column headed "decision"')
    left_out = [
        term for paths, kind in ((known, ACCEPT), (stop, REJECT)) for path in paths for term in read_decided(path, kind)
    ]
    left_out += [term for each in decided.values() if each.decision == REJECT for term in each.spellings]
    return Lists(left_out, [each.spellings for each in decided.values() if each.decision == ACCEPT])


def _entries(
    documents: Sequence[Document], predictions: Sequence[Prediction], lists: Lists, per_document: bool, top: int | None
) -> list[Term]:
    by_lang: dict[str, list[tuple[Document, Prediction]]] = {}
    for document, prediction in zip(documents, predictions, strict=True):
        by_lang.setdefault(document.lang, []).append((document, prediction))
    terms: list[Term] = []
    carried = [spellings[0] for spellings in lists.accepted]
    for pairs in sorted(by_lang.values(), key=len, reverse=True):
        grouper = Grouper([document for document, _ in pairs], lists)
        if per_document:
            for document, prediction in pairs:
                terms += [
                    replace(each, document=document.id) for each in grouper.entries([document], [prediction])[:top]
                ]
        else:
            terms += grouper.entries([document for document, _ in pairs], [own for _, own in pairs], carried)
            carried = []
    if per_document:
        return terms
    # What still needs a decision comes first.
    terms.sort(key=lambda each: -(each.score or 0))
    return [each for each in terms if not each.decision][:top] + [each for each in terms if each.decision]


def extract(
    *paths: str | Path,
    model: str | Path | None = None,
    method: str | None = None,
    llm: str | None = None,
    base_url: str | None = None,
    wikipedia: str | None = None,
    lang: str | None = None,
    domain: str | None = None,
    keyphrases: bool | None = None,
    top: int | None = None,
    known: Files = (),
    stop: Files = (),
    reviewed: Files = (),
) -> Glossary:
    """The terms of files and folders, or each document's keyphrases. The settings are those of `atebench extract`."""
    if not paths:
        raise UserError("name a file or a folder")
    if top is not None:
        require_between("--top", top, 1, whole=True)
    lists = _lists(_paths(known), _paths(stop), _paths(reviewed))
    chosen = Choice(Path(model).expanduser() if model else None, method, llm, base_url, wikipedia).build(keyphrases)
    ignored = [*_paths(known), *_paths(stop), *_paths(reviewed)]
    folder = read_collection(_paths(paths), lang, domain or "the subject of this text", ignored)
    if not (folder.documents or folder.failures or folder.notices):
        raise UserError(f"{paths[0]} has no files")
    predictions = chosen.extract(folder.documents) if folder.documents else []
    failures = folder.failures + [f"{each.id}: {failure}" for each in predictions for failure in each.failures]
    terms = _entries(folder.documents, predictions, lists, chosen.for_keyphrases, top)
    return Glossary(terms, failures, folder.notices, folder.documents, chosen.name, chosen.for_keyphrases)
