"""Copy the metrics and configuration of finished runs to benchmarks/results/NAME."""

import argparse
import re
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
        shutil.copy(run.path / "metrics.json", target)
        # Of a path on the measuring machine, only the last part is of use to a reader.
        (target / "config.yaml").write_text(re.sub(r"(?<=: )/\S*/", "", (run.path / "config.yaml").read_text()))
