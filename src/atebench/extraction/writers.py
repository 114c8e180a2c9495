"""A glossary as CSV, XLSX, JSON Lines, TBX or a page with the terms highlighted."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from atedata.documents import Document, term_key
from atedata.errors import UserError, require_one_of
from atedata.formats import cleaned
from atedata.matching import TermMatcher
from atedata.review import ACCEPT, REJECT, VARIANT_SEPARATOR
from atedata.tables import as_cell, read_columns
from atedata.tags import outermost, span_of

if TYPE_CHECKING:
    from atebench.extraction.glossary import Glossary

_WIDTHS = {"term": 36, "decision": 11, "variants": 36, "example 1": 80, "example 2": 80, "document": 30}
_EXCEL_ROWS = 1_048_576


def _rows(glossary: "Glossary") -> Iterator[list[Any]]:
    place = "document" if glossary.for_keyphrases else "documents"
    yield ["term", "decision", "score", "frequency", place, "variants", "example 1", "example 2"]
    for each in glossary:
        score = None if each.score is None else round(each.score, 4)
        examples = [*each.examples, "", ""][:2]
        yield [
            each.term,
            each.decision,
            score,
            each.frequency,
            getattr(each, place),
            VARIANT_SEPARATOR.join(each.variants),
            *examples,
        ]


def _csv(glossary: "Glossary") -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in _rows(glossary)
    )
    # Without the mark, Excel reads the file as Windows-1252.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _xlsx(glossary: "Glossary") -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.worksheet.datavalidation import DataValidation

    if len(glossary) >= _EXCEL_ROWS:
        raise UserError(f"a sheet holds {_EXCEL_ROWS:,} rows; write CSV or JSON Lines, or use --top")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("terms")

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        own = WriteOnlyCell(sheet, cleaned(value))
        # Text, even if it starts with =, and still text after it is edited.
        own.data_type, own.quotePrefix = "s", as_cell(value) != value
        return own if value else None

    rows = list(_rows(glossary))
    for letter, heading in zip("ABCDEFGH", rows[0], strict=True):
        sheet.column_dimensions[letter].width = _WIDTHS.get(heading, 12)
    sheet.freeze_panes, sheet.auto_filter.ref = "C2", f"A1:H{len(rows)}"
    choices = DataValidation("list", f'"{ACCEPT},{REJECT}"', allow_blank=True, sqref=f"B2:B{len(rows) + 1}")
    sheet.data_validations.append(choices)
    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(content := io.BytesIO())
    return content.getvalue()


def _jsonl(glossary: "Glossary") -> str:
    if not glossary.for_keyphrases:
        records = [{key: value for key, value in vars(each).items() if key != "document"} for each in glossary]
    else:
        # As `atebench score` reads them.
        lists: dict[str, dict[str, Any]] = {
            each.id: {"id": each.id, "keyphrases": [], "scores": []} for each in glossary.documents
        }
        for each in glossary:
            lists[str(each.document)]["keyphrases"].append(each.term)
            lists[str(each.document)]["scores"].append(each.score)
        records = list(lists.values())
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _tbx(glossary: "Glossary") -> bytes:
    """TBX 2008 (ISO 30042), the version that translation tools read."""

    def add(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
        child = SubElement(parent, tag, {name.replace("lang", "xml:lang"): value for name, value in attributes.items()})
        child.text = text and cleaned(text).replace("\f", " ")
        return child

    root = Element("martif", {"type": "TBX", "xml:lang": glossary.terms[0].lang if glossary.terms else "en"})
    add(
        add(add(add(root, "martifHeader"), "fileDesc"), "sourceDesc"),
        "p",
        f"Extracted by atebench with {glossary.method}",
    )
    body = add(add(root, "text"), "body")
    for number, each in enumerate(glossary, start=1):
        language = add(add(body, "termEntry", id=f"term{number}"), "langSet", lang=each.lang)
        group = add(language, "tig")
        add(group, "term", each.term)
        add(group, "termNote", "finalized" if each.decision else "unprocessed", type="processStatus")
        for example in each.examples:
            add(group, "descrip", example, type="context")
        for variant in {
            term_key(own): own for own in reversed(each.variants) if term_key(own) != term_key(each.term)
        }.values():
            add(other := add(language, "tig"), "term", variant)
            add(other, "termNote", "variant", type="termType")
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _highlighted(document: Document, matcher: TermMatcher) -> Iterator[tuple[str, str]]:
    """Plain text, and the term that follows it."""
    place = 0
    for sentence in document.sentences:
        for words in outermost(words for _, words in matcher.find(document.text, sentence)):
            start, end = span_of(sentence, words)
            yield document.text[place:start], document.text[start:end]
            place = end
    yield document.text[place:], ""


def _html(glossary: "Glossary") -> str:
    from atebench.pages import render

    spellings: dict[str | None, list[str]] = {}
    for each in glossary:
        spellings.setdefault(each.document, []).extend(map(term_key, [each.term, *each.variants]))
    shared = TermMatcher(spellings.get(None, []))
    texts = (
        (each, _highlighted(each, TermMatcher(spellings[each.id]) if each.id in spellings else shared))
        for each in glossary.documents
    )
    return render("glossary.html", glossary=glossary, texts=texts)


_WRITERS: dict[str, Callable[["Glossary"], str | bytes]] = {
    ".csv": _csv,
    ".xlsx": _xlsx,
    ".jsonl": _jsonl,
    ".tbx": _tbx,
    ".html": _html,
}


def rendered(glossary: "Glossary", suffix: str) -> str | bytes:
    return _WRITERS[suffix](glossary)


def check_output(path: Path, inputs: Sequence[Path] = ()) -> None:
    """Before the work is done, not after."""
    require_one_of(f"the format of {path}", path.suffix.lower(), _WRITERS)
    if path.resolve() in {each.resolve() for each in inputs}:
        raise UserError(f"{path} is also an input; write to another file")
    decided = False
    if path.is_file() and path.suffix.lower() in (".csv", ".xlsx"):
        with suppress(UserError):
            decided = any(decision for _, decision in read_columns(path, "decision", required=False))
    if decided:
        raise UserError(
            f"{path} holds decisions, which would be lost; give it as --reviewed, and write to another file"
        )
