import subprocess
import sys

import pytest

from atebench.cli import main
from support import expected_rows, mistake, score


@pytest.mark.parametrize("row", expected_rows("termlists"), ids=lambda row: row["file"])
def test_published_term_lists_get_their_published_scores(shared, capsys, row):
    _, lang, gold, *_ = row["file"].split(".")
    result = score(capsys, shared / "termlists" / row["file"], "--corpus", f"acter/{lang}/htfl/{gold}")
    assert result["predicted"] == int(row["terms"])
    for name, column in {"precision": "authors_p", "recall": "authors_r", "f1": "authors_f1"}.items():
        assert 100 * result[name] == pytest.approx(float(row[column]), abs=0.05)


def test_a_gold_list_scores_one_against_itself(acter, capsys, tmp_path):
    terms = acter.load("fr", "equi", "nes").annotation.terms
    (tmp_path / "terms.tsv").write_text("".join(f"{term}\t{label}\n" for term, label in terms.items()), "utf-8")
    result = score(capsys, tmp_path / "terms.tsv", "--corpus", "acter/fr/equi/nes")
    assert (result["f1"], result["gold"]) == (1, 1181)
    assert (
        result["signature"]
        == "corpus:acter-1.5|test:fr/equi|gold:nes|match:exact-lowercase|protocol:term-list|scorer:1"
    )


def test_a_gold_file_of_ones_own(capsys, tmp_path):
    predicted, gold = tmp_path / "my terms, é.txt", tmp_path / "gold.csv"
    predicted.write_text("Rotor\nrotor\nsky\n")
    gold.write_text("term;note\nROTOR;x\nhub;y\nyaw;z\n")
    result = score(capsys, predicted, "--gold", gold)
    assert (result["precision"], result["recall"]) == (1 / 2, 1 / 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "absent.txt", "--corpus", "sample/en/bees/ann"], "cannot read absent.txt"),
        (["score", __file__, "--corpus", "acter"], "CORPUS/LANG/DOMAIN/GOLD"),
        (["score", __file__, "--corpus", "sample/en/bees/all"], "choose from ann, nes"),
        (["score", __file__], "--corpus"),
        (["data", "nothing"], "choose from acter"),
        (["report", "absent"], "no finished run"),
    ],
)
def test_mistakes_end_in_one_line(capsys, arguments, message):
    assert message in mistake(capsys, *arguments)


def test_corpora_are_listed_and_counted(capsys):
    assert main(["data"]) == main(["data", "sample"]) == 0
    output = capsys.readouterr().out
    assert "CC BY-NC-SA 4.0" in output
    assert ["en", "bees", "3", "35"] in [line.split()[:4] for line in output.splitlines()]


@pytest.mark.parametrize(
    "arguments", [["--help"], ["run", "--help"], ["score", "LIST", "--corpus", "sample/en/bees/ann"]]
)
def test_help_and_score_do_not_import_torch(tmp_path, arguments):
    (tmp_path / "LIST").write_text("hive\n")
    command = [sys.executable, "-X", "importtime", "-m", "atebench", *arguments]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "atebench.cli" in imported
    assert not imported & {"torch", "transformers", "sklearn", "wandb"}
