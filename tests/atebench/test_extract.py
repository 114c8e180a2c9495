import csv
import json
import subprocess
import sys
import unicodedata

import docx
import openpyxl
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from translate.storage import tbx

import atebench
from atebench.cli import main
from atebench.extraction.entries import Grouper, Lists, Term
from atebench.extraction.glossary import Glossary
from atedata import folders
from atedata.folders import read_collection
from atedata.method import Phrase, Prediction
from atedata.segmenting import raw_document
from atedata.tables import read_terms
from support import mistake, run

LINES = ["The nacelle holds the gearbox and the café.", "Every rotor blade turns the gearbox."]
TEXT = (
    "Rotor blades turn. The rotor blade drives the permanent magnet generator (PMG) in the nacelle. "
    "A PMG is heavy, as is the nacelle. Two PMGs fill the nacelle, and each rotor blade is long."
)


def pdf(path, *pages):
    """A page is its lines, or None for a picture."""
    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as file:
        for lines in pages:
            figure = Figure()
            if lines is None:
                figure.figimage([[0, 1], [1, 0]])
            else:
                figure.text(0.1, 0.5, "\n".join(lines))
            file.savefig(figure)


def word(path):
    document = docx.Document()
    document.add_paragraph(LINES[0])
    document.add_table(1, 1).cell(0, 0).text = LINES[1]
    document.save(path)


WRITERS = {
    "utf16.txt": lambda path: path.write_text("\r\n".join(LINES), encoding="utf-16"),
    "ANSI, é.TXT": lambda path: path.write_text("\r".join(LINES), encoding="cp1252"),
    "mac.txt": lambda path: path.write_text(unicodedata.normalize("NFD", "\n".join(LINES)), encoding="utf-8"),
    "a.md": lambda path: path.write_text(
        f"# {LINES[0]}\n\n```\ncode\n```\n- Every *rotor* [blade](x.org) turns the gearbox.", "utf-8"
    ),
    "a.html": lambda path: path.write_text(
        f"<script>no</script><p>{LINES[0]}<!-- no --><p>Every ro<b>tor</b>\n blade turns the gear&shy;box.", "utf-8"
    ),
    "a.csv": lambda path: path.write_text(f"Export\nID;Title;Text\n1;{LINES[0]};{LINES[1]}\n;;\n", "utf-8-sig"),
    "other.csv": lambda path: path.write_text(f"title,year,description\n{LINES[0]},2002,{LINES[1]}", "utf-8"),
    "plain.csv": lambda path: path.write_text(f"{LINES[0]},{LINES[1]}\n", "utf-8"),
    "a.jsonl": lambda path: path.write_text(json.dumps({"text": " ".join(LINES), "other": "no"})),
    "a.docx": word,
    "a.pdf": lambda path: pdf(path, [LINES[0]], ["Every rotor blade turns the gear-", "box."]),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_sentences(tmp_path, name):
    WRITERS[name](tmp_path / name)
    (document,) = read_collection([tmp_path], "en").whole()
    assert [document.text_of(sentence) for sentence in document.sentences] == LINES


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my docs, é").mkdir()
    (tmp_path / "my docs, é" / "a.txt").write_text(TEXT)
    (tmp_path / "my docs, é" / "b.txt").write_text("The nacelle turns. " + LINES[1])
    return tmp_path / "my docs, é"


def test_bad_files_are_named_and_the_others_are_read(folder, capsys):
    (folder / "empty.pdf").touch()
    (folder / "photo.jpg").touch()
    (folder / "~$lock.docx").write_text("x")
    assert main(["extract", str(folder)]) == 0
    assert "empty.pdf is empty" in capsys.readouterr().err
    for name in ("broken.pdf", "broken.docx", "broken.jsonl"):
        (folder / name).write_text("PK nonsense")
    pdf(folder / "scan.pdf", None)
    pdf(folder / "mixed.pdf", ["The anemometer measures the wind."], None)
    assert main(["extract", str(folder)]) == 1
    output, errors = capsys.readouterr()
    failed = sorted(
        line.split("/")[-1].split()[0].rstrip(",") for line in errors.splitlines() if line.startswith("FAILED")
    )
    assert failed == ["broken.docx", "broken.jsonl", "broken.pdf", "mixed.pdf", "scan.pdf"]
    assert "from 3 documents (en)" in errors
    assert "nacelle" in output


def test_a_long_document_is_read_to_its_end(tmp_path):
    import pypdfium2

    pdf(tmp_path / "two.pdf", LINES, ["The anemometer ends it."])
    two, book = pypdfium2.PdfDocument(tmp_path / "two.pdf"), pypdfium2.PdfDocument.new()
    book.import_pages(two, [0] * 499 + [1])
    book.save(tmp_path / "book.pdf")
    (document,) = read_collection([tmp_path / "book.pdf"], "en").whole()
    assert (document.text.count("nacelle"), document.text.endswith("anemometer ends it.")) == (499, True)


def test_limits(folder, monkeypatch, capsys):
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(200_000_001)
    assert "over the limit of 200 MB" in atebench.extract(folder, lang="en").failures[0]
    monkeypatch.setattr(folders, "MAX_CHARACTERS", 100)
    assert "over the limit of 100 characters" in mistake(capsys, "extract", folder)


def test_the_language_is_found(tmp_path):
    (tmp_path / "a.txt").write_text(
        "Les pales de l'éolienne tournent dans le vent, et la nacelle porte le multiplicateur.", "utf-8"
    )
    glossary = atebench.extract(tmp_path)
    assert {term.lang for term in glossary} == {"fr"}
    assert not {"les", "dans", "la"} & {word for term in glossary for word in term.term.lower().split()}


def grouped(*phrases, lists=None):
    document = raw_document("d", TEXT, "en", "")
    prediction = Prediction("d", tuple(Phrase(text, 1 / rank) for rank, text in enumerate(phrases, start=1)))
    return Grouper([document], lists or Lists()).entries([document], [prediction])


def test_variants_and_abbreviations_are_grouped():
    blade, generator = grouped("Rotor blades", "PMG", "rotor blade")
    assert (blade.term, blade.variants, blade.frequency, blade.documents, blade.score) == (
        "rotor blade",
        ["Rotor blades"],
        3,
        1,
        1,
    )
    assert (generator.term, generator.variants, generator.frequency) == (
        "permanent magnet generator",
        ["PMG", "PMGs"],
        4,
    )
    assert all("rotor blade" in example and example.endswith(".") for example in blade.examples)
    assert len(blade.examples) == 2


def test_lists_hold_phrases_in_any_variant():
    left = grouped(
        "rotor blade",
        "rotor",
        "permanent magnet generator",
        "nacelle",
        lists=Lists(["ROTOR BLADES", "pmg", "nacelles"]),
    )
    assert [term.term for term in left] == ["rotor"]


AWKWARD = ["=SUM(A1)", "+ve", "-OH", "@home", "na", "null", "1,25-dihydroxyvitamin D", '<b>&"é']


@pytest.fixture
def awkward():
    terms = [Term(text, 0.5, 1, 1, ["+ " + text], [f"={text} is here"], "en") for text in AWKWARD]
    return Glossary(terms, [], [], [raw_document("<i>d", " and ".join(AWKWARD) + " <script>", "en", "")], "test")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_spreadsheets_hold_no_formula_and_read_back(awkward, tmp_path, suffix):
    awkward.save(path := tmp_path / f"terms.{suffix}")
    assert read_terms(path) == AWKWARD
    if suffix == "csv":
        assert not [
            cell
            for row in csv.reader(path.read_text("utf-8-sig").splitlines())
            for cell in row
            if cell[:1] in tuple("=+-@")
        ]
    else:
        sheet = openpyxl.load_workbook(path).active
        assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
        assert sheet.data_validations.dataValidation[0].formula1 == '"accept,reject"'


def test_another_tool_opens_the_tbx(awkward, tmp_path):
    awkward.save(tmp_path / "terms.tbx")
    assert [unit.source for unit in tbx.tbxfile.parsefile(str(tmp_path / "terms.tbx")).units] == AWKWARD


def test_the_highlighted_page(awkward, tmp_path, browser):
    awkward.save(tmp_path / "terms.html")
    browser.get((tmp_path / "terms.html").as_uri())
    marks = browser.execute_script("return [...document.querySelectorAll('mark')].map(e => e.textContent)")
    assert marks == AWKWARD
    assert browser.execute_script("return document.querySelector('.text').textContent") == awkward.documents[0].text
    assert browser.get_log("browser") == []


def test_a_reviewed_spreadsheet_is_the_next_glossary_and_stop_list(folder, tmp_path, capsys):
    first, second = folder / "terms.xlsx", folder / "next.csv"
    outputs = [part for name in ("terms.xlsx", "terms.html", "terms.jsonl") for part in ("-o", str(folder / name))]
    assert main(["extract", str(folder), *outputs]) == 0
    book = openpyxl.load_workbook(first)
    rows = {row[0].value: row for row in book.active}
    rows["nacelle"][1].value, rows["rotor blade"][1].value = "Accept", "reject "
    book.active.append(["yaw drive", "yes"])
    book.save(first)

    assert "holds decisions" in mistake(capsys, "extract", folder, "-o", first)
    assert main(["extract", str(folder), "--reviewed", str(first), "-o", str(second)]) == 0
    assert "from 2 documents" in capsys.readouterr().err
    decisions = {row["term"]: row["decision"] for row in csv.DictReader(second.read_text("utf-8-sig").splitlines())}
    assert (decisions["nacelle"], decisions["yaw drive"], "rotor blade" in decisions) == ("accept", "accept", False)
    assert "nacelle" not in [term.term for term in atebench.extract(folder, known=first)]
    second.write_text("term,decision\nnacelle,perhaps\n")
    assert "'perhaps'" in mistake(capsys, "extract", folder, "--reviewed", second)


def test_keyphrases_for_each_document(folder, tmp_path):
    atebench.extract(folder, keyphrases=True, top=2).save(tmp_path / "lists.jsonl")
    records = [json.loads(line) for line in (tmp_path / "lists.jsonl").read_text().splitlines()]
    assert [(record["id"], len(record["keyphrases"])) for record in records] == [("a.txt", 2), ("b.txt", 2)]


def test_a_trained_run(folder, tiny, tmp_path):
    trained = run(tmp_path / "runs", *tiny("iobate"), "method.decoding.threshold=0")
    glossary = atebench.extract(folder, model=trained.path)
    assert glossary.method == "iobate"
    assert all(term.frequency and term.examples for term in glossary)
    assert len(glossary) > 5


def test_text_goes_only_to_an_address_that_the_user_gives(folder, server, tmp_path, capsys):
    stored = run(tmp_path / "runs", *server.overrides, "data.limit=1")
    server.requests.clear()
    assert f"--base-url {server.url}" in mistake(capsys, "extract", folder, "--model", stored.path)
    assert "Wikipedia" in mistake(
        capsys, "extract", folder, "--method", "mapex", "--llm", "m", "--base-url", server.url
    )
    assert not server.requests
    for settings in ({"model": stored.path}, {}):
        glossary = atebench.extract(folder, llm="other", base_url=server.url, domain="wind energy", **settings)
        assert "nacelle" in [term.term for term in glossary]
        assert server.requests[-1]["messages"][-1]["content"].endswith("Domain: wind energy\nOutput:")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent", "absent does not exist"),
        ("--method iobate", "must be trained first"),
        ("--method magic", "choose from cvalue"),
        ("--lang french", "give a code"),
        ("--lang xx", "does not know the language"),
        ("--model .", "not a finished run"),
        ("--method cvalue --llm m", "does not use an LLM"),
        ("-o terms.pdf", "choose from .csv"),
    ],
)
def test_mistakes_end_in_one_line(folder, capsys, arguments, message):
    assert message in mistake(capsys, "extract", folder, *arguments.split())


def test_the_default_needs_no_torch_and_no_unicode_terminal(folder, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (folder / "c.txt").write_text("Naïveté, naïveté, naïveté, naïveté, naïveté.", encoding="utf-8")
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "atebench", "extract", folder],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()} & {"torch", "spacy", "sklearn"}
    assert r"na\xefvet\xe9" in process.stdout
