"""The text of users' files."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from atedata.errors import UserError
from atedata.files import open_package, read_bytes, read_text, reading
from atedata.keyphrase_files import JSON_SUFFIXES, TABLE_SUFFIXES, read_fields
from atedata.records import PHRASE_FIELDS, TEXT_FIELDS, id_of, text_of
from atedata.tables import has_term_heading, read_rows

MAX_PAGES = 20_000
# Marks the pages that atebench writes, so that they are not read back as documents.
GENERATOR = "atebench"

_BLOCKS = [
    "p",
    "div",
    "li",
    "dt",
    "dd",
    "tr",
    "td",
    "th",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "title",
    "section",
    "article",
    "header",
    "footer",
    "nav",
    "aside",
    "blockquote",
    "figcaption",
    "caption",
    "br",
    "option",
]
_WORD_XML = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_PARTS = re.compile(r"/word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
_INVISIBLE = re.compile("[\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# A page with a picture and less text than this, such as a page number, is a scan.
_SCAN_CHARACTERS = 20
_PROSE_WORDS = 6


class NotADocument(UserError):
    """A file that is passed over, which is no failure."""


class PartlyScanned(UserError):
    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


def cleaned(text: str) -> str:
    """One spelling for what looks the same, and nothing that XML cannot hold."""
    text = _CONTROL.sub(" ", _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))
    return unicodedata.normalize("NFC", _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text))


def _visible_text(html: str, path: Path) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(html, "lxml")
    if page.find("meta", attrs={"name": "generator", "content": GENERATOR}):
        raise NotADocument(f"{path} was written by atebench")
    for element in page.find_all(["script", "style", "template", "noscript", "pre"]):
        element.clear()
    for element in page.find_all(_BLOCKS):
        element.insert(0, "\u2029")
        element.append("\u2029")
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in page.get_text().split("\u2029"))))


def _html(path: Path) -> str:
    return _visible_text(read_text(path, is_html=True), path)


def _markdown(path: Path) -> str:
    from markdown_it import MarkdownIt

    return _visible_text(MarkdownIt().enable("table").render(read_text(path)), path)


def _paragraphs(root: Any) -> Iterator[str]:
    """Those of tables and text boxes too. A text box is stored twice, the second time as a fallback."""
    for fallback in list(root.iter("{*}Fallback")):
        fallback.getparent().remove(fallback)
    for paragraph in root.iter(f"{_WORD_XML}p"):
        runs = (run for run in paragraph.iter(f"{_WORD_XML}r") if next(run.iterancestors(f"{_WORD_XML}p")) is paragraph)
        pieces = ((str(piece.tag).removeprefix(_WORD_XML), piece.text or "") for run in runs for piece in run)
        yield "".join(text if tag == "t" else _WORD_MARKS.get(tag, "") for tag, text in pieces)


def _docx(path: Path) -> str:
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(open_package(path))
    notes = (
        parse_xml(part.blob) for part in document.part.package.iter_parts() if _WORD_PARTS.fullmatch(part.partname)
    )
    text = "\n\n".join(filter(None, (each for root in (document.element, *notes) for each in _paragraphs(root))))
    if not text.strip() and document.part.package.image_parts:
        raise UserError(f"{path} has only pictures, as a scan does; run OCR on it first")
    return text


def _pdf(path: Path) -> str:
    import pypdfium2

    pages, scanned = [], []
    with pypdfium2.PdfDocument(read_bytes(path)) as document:
        if len(document) > MAX_PAGES:
            raise UserError(f"{path} is over the limit of {MAX_PAGES:,} pages")
        for number, page in enumerate(document, start=1):
            # PDFium puts this mark for a hyphen at the end of a line.
            pages.append(page.get_textpage().get_text_range().replace("\x02", "\ufffe"))
            pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            if len(pages[-1].strip()) < _SCAN_CHARACTERS and next(pictures, None):
                scanned.append(number)
            page.close()
    text = _rejoined("\n".join(pages).replace("\r\n", "\n"))
    if scanned and all(len(page.strip()) < _SCAN_CHARACTERS for page in pages):
        raise UserError(f"{path} is scanned, and has no text; run OCR on it first")
    if scanned:
        raise PartlyScanned(
            f"{path} has {len(scanned)} scanned pages without text, from page {scanned[0]}; the others were read", text
        )
    return text


def _rejoined(text: str) -> str:
    """A word that is broken at a line's end keeps its hyphen if the document has it so elsewhere."""
    hyphenated = {word.lower() for word in re.findall(r"\b\w++-\w+", text)}

    def joined(match: re.Match[str]) -> str:
        keeps = f"{match[1]}-{match[2]}".lower() in hyphenated or not match[2][0].islower()
        return f"{match[1]}{'-' * keeps}{match[2]}"

    return re.sub("\\b(\\w++)(?:\ufffe\n?|-\n)(\\w+)", joined, text)


_READERS: dict[str, tuple[Callable[[Path], str], str]] = {
    ".txt": (read_text, "text"),
    ".text": (read_text, "text"),
    ".md": (_markdown, "Markdown"),
    ".markdown": (_markdown, "Markdown"),
    ".html": (_html, "HTML"),
    ".htm": (_html, "HTML"),
    ".xhtml": (_html, "HTML"),
    ".pdf": (_pdf, "a PDF file"),
    ".docx": (_docx, "a Word file"),
}


def _all_prose(fields: dict[str, Any]) -> str:
    """The fields that are named as text, and any other that reads as a sentence."""
    others = (value for name, value in fields.items() if name not in (*TEXT_FIELDS, *PHRASE_FIELDS))
    prose = [value for value in others if isinstance(value, str) and len(value.split()) >= _PROSE_WORDS]
    return "\n\n".join([text_of(fields), *prose])


def _rows(path: Path) -> dict[str, str]:
    """A row or a JSON object is a document. Without a heading such as "text", so is every cell of a row."""
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    objects = read_fields(path)
    if (objects and "term" in objects[0] and "score" in objects[0]) or (
        is_table and not objects and has_term_heading(path)
    ):
        raise NotADocument(f"{path} is a term list")
    if objects and all(fields.keys() & {*TEXT_FIELDS} for fields in objects):
        ids = [id_of(fields, number) for number, fields in enumerate(objects)]
        ids = ids if len(set(ids)) == len(ids) else list(map(str, range(len(ids))))
        return {f"#{id}": _all_prose(fields) for id, fields in zip(ids, objects, strict=True)}
    if not is_table:
        if objects:
            raise UserError(f'{path} has a record without "text"')
        return {}
    return {f"#{number}": "\n\n".join(filter(None, row)) for number, row in enumerate(filter(any, read_rows(path)))}


def read_texts(path: Path) -> dict[str, str]:
    """The file's documents, by what follows its name in their ids."""
    suffix = path.suffix.lower()
    if suffix not in (*_READERS, *JSON_SUFFIXES, *TABLE_SUFFIXES):
        raise NotADocument(f"{path} is not TXT, Markdown, HTML, PDF, DOCX, CSV or JSON Lines")
    if path.is_file() and not path.stat().st_size:
        return {}
    if suffix not in _READERS:
        return _rows(path)
    read, kind = _READERS[suffix]
    with reading(path, kind):
        return {"": read(path)}
