"""Run folders and reply caches of every released format must open. Never regenerate a folder under tests/stored."""

import shutil
from pathlib import Path

import pytest

import atebench
from atebench.runfolder import find_runs
from support import predictions

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("release", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_stored_runs_give_their_predictions_again(release, sample, empty_cache, tmp_path):
    # The server that these runs asked is gone, so every reply must come from the stored cache.
    shutil.copytree(release / "cache", empty_cache)
    runs = find_runs([release / "runs"])
    assert len(runs) == 3
    for folder in runs:
        assert folder.load_method().extract(sample.load("en", "volc", "ann").documents[:1]) == predictions(folder)
    report = atebench.report(release / "runs")
    assert all(row.interval for row in report.comparisons[0].rows)
    report.save(tmp_path / "report.html")
