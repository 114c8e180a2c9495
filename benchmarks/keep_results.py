"""Copy the metrics and configuration of finished runs to benchmarks/results/NAME."""

import argparse
import shutil
from pathlib import Path

from atebench.runfolder import find_runs

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    for run in find_runs(options.folders):
        target = Path(__file__).parent / "results" / options.name / run.path.name
        target.mkdir(parents=True, exist_ok=True)
        for file in ("metrics.json", "config.yaml"):
            shutil.copy(run.path / file, target)
