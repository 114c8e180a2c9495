"""Helpers that several test modules share."""

import csv
import json
import os
import re
from pathlib import Path

from atebench.cli import main
from atebench.runfolder import find_runs, read_predictions
from atedata.documents import Document

SHARED = Path(os.environ.get("ATEBENCH_SHARED") or Path(__file__).parents[2] / "shared") / "data"


def document(text, id="doc", lang="en", domain="testing"):
    """A sentence to a line, and words as a simple tokeniser finds them."""
    words = re.compile(r"\w+(?:-\w+)*'?|\S")
    lines = (tuple(word.span() for word in words.finditer(text, *line.span())) for line in re.finditer(".+", text))
    return Document(id, text, lang, domain, tuple(line for line in lines if line))


def expected_rows(folder):
    path = SHARED / folder / "expected.tsv"
    if not path.exists():
        return [{"file": "missing"}]
    with path.open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if not row["file"].startswith("mean")]


def run(runs_dir, *overrides, status=0):
    """The folder of the one run that the command line finished."""
    before = set(runs_dir.glob("*/metrics.json"))
    assert main(["run", f"runs_dir={runs_dir}", "wandb.mode=disabled", *overrides]) == status
    (folder,) = find_runs([path.parent for path in set(runs_dir.glob("*/metrics.json")) - before] or [runs_dir])
    return folder


def predictions(folder):
    return read_predictions(folder.predictions_file())


def accepted(folder):
    return [[phrase.text for phrase in prediction.accepted] for prediction in predictions(folder)]


def write_records(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def score(capsys, *arguments):
    capsys.readouterr()
    assert main(["score", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def mistake(capsys, *arguments):
    """The one line that a user's mistake ends in."""
    capsys.readouterr()
    assert main(list(map(str, arguments))) == 2
    error = capsys.readouterr().err
    assert "Traceback" not in error
    line = error.splitlines()[-1]
    assert line.startswith("atebench: ")
    return line
