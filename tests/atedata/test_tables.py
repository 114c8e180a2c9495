import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atedata.documents import term_key
from atedata.errors import UserError
from atedata.files import read_text
from atedata.tables import as_cell, read_terms

TERMS = ["éolienne", "na", "null", "1,25-dihydroxyvitamin D", "d'urgence", "cœur", 'uab "wind"', "term", "a; b"]


def read(folder, content, name="terms.txt", encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return read_terms(folder / name)


def table(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_a_plain_list_in_any_encoding(tmp_path, encoding, newline):
    assert read(tmp_path, newline.join(TERMS), encoding=encoding) == TERMS


@given(st.text(st.characters(codec="cp1252", exclude_categories=["Cc"]), max_size=12))
def test_unicode_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text.txt"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_bytes(f"a{text}β".encode(encoding))
        assert read_text(path) == f"a{text}β"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("above", [[], [["My terms"], []], [["My terms", "", ""], ["2027", "", ""]]])
def test_a_table_with_a_heading(tmp_path, separator, above):
    rows = [*above, ["Rank", " TERM", "Score"], *([n, term, "0,5"] for n, term in enumerate(TERMS)), ["", "", ""]]
    assert read(tmp_path, table(rows, separator), "terms.csv") == TERMS


@pytest.mark.parametrize(("separator", "name"), [("\t", "t.txt"), (",", "t.csv"), (";", "t.csv"), (",", "t.txt")])
def test_a_table_without_a_heading(tmp_path, separator, name):
    assert read(tmp_path, table([[term, 0.5] for term in TERMS], separator), name) == TERMS


def test_labels_and_row_numbers_are_not_terms(tmp_path):
    assert read(tmp_path, "rotor\tTerm\nhub\tTerm\nyaw\tOther") == ["rotor", "hub", "yaw"]
    assert read(tmp_path, "0\trotor\n1\thub") == ["rotor", "hub"]


def test_one_column_keeps_its_commas_and_loses_its_heading(tmp_path):
    assert read(tmp_path, "Term\n" + table([[term] for term in TERMS], ","), "t.csv") == TERMS
    assert read(tmp_path, "Glossary\n\nTerm\nrotor") == ["rotor"]
    assert read(tmp_path, "1,25-dihydroxyvitamin D") == ["1,25-dihydroxyvitamin D"]


def test_a_stray_quote_swallows_no_terms(tmp_path):
    assert read(tmp_path, '"green energy\nrotor\n5" pipe\nhub') == ['"green energy', "rotor", '5" pipe', "hub"]
    assert read(tmp_path, '"\nrotor\n"\nhub') == ['"', "rotor", '"', "hub"]


def test_decomposed_accents_and_capitals_make_the_same_key():
    assert term_key(unicodedata.normalize("NFD", " ÉOLIENNE\u00a0 Bleue")) == "éolienne bleue"
    assert term_key("d’urgence") == "d'urgence"


def test_a_heading_decides_the_separator(tmp_path):
    assert read(tmp_path, "term,score\nyaw\tdrive,1\nhub,2") == ["yaw\tdrive", "hub"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Glossary\nterm\nrotor", "line 2.*heading or a term"),
        ("Begriff\tWert\n" + "rotor\t1\n" * 9, "unknown heading"),
        ("1\t2\n3\t4", "no column of terms"),
        ("PK\3\4\0\0\0\x08\0\1\2", "is not text"),
    ],
)
def test_an_ambiguous_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, content)


@given(st.lists(st.text("ab é=+-@'\",;", min_size=1).map(str.strip).filter(bool)))
def test_written_cells_are_no_formulas_and_read_back(tmp_path_factory, terms):
    cells = [as_cell(term) for term in terms]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    content = table([["term", "score"], *([cell, 1] for cell in cells)], "\t")
    assert read(tmp_path_factory.getbasetemp(), content, "cells.tsv") == terms
