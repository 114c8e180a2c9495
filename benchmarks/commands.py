"""Every command from a cold start, on small and large inputs."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from atebench.configuration import corpus_source
from atedata.sources import open_remote
from harness import Result, report

SIZES = {"1k": 1_000, "60k": 60_000, "600k": 600_000}


def timed(*arguments: object) -> Result:
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return {"seconds": time.perf_counter() - started, "peak_gb": usage.ru_maxrss * 1024 / 1e9}


def write_texts(root: Path) -> None:
    """ACTER's unannotated English texts, which nothing here was tuned on, in files of at most 100 lines."""
    acter, words = corpus_source("acter"), 0
    with open_remote(acter.url, acter.mirror_path) as remote, tarfile.open(fileobj=remote) as archive:
        for member in archive:
            if "/en/" not in member.name or "/unannotated_texts/" not in member.name or not member.isfile():
                continue
            lines = archive.extractfile(member).read().decode(errors="replace").splitlines()
            for start in range(0, len(lines), 100):
                text = "\n".join(lines[start : start + 100])
                for name in (name for name, size in SIZES.items() if words < size):
                    (root / name).mkdir(exist_ok=True)
                    (root / name / f"{words}.txt").write_text(text, encoding="utf-8")
                words += len(text.split())


def write_runs(run: Path, folder: Path) -> None:
    """200 runs: ten test sets, each with 20 systems."""
    metrics = json.loads((run / "metrics.json").read_text())
    for number in range(200):
        (copy := folder / str(number)).mkdir(parents=True)
        for name in ("config.yaml", "analysis.json"):
            shutil.copy(run / name, copy)
        own = {"method": f"method-{number % 20}", "signature": f"{metrics['signature']}{number // 20}"}
        (copy / "metrics.json").write_text(json.dumps(metrics | own))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of an iobate run on acter/en/htfl/ann")
    run = parser.parse_args().run
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_texts(root)
        write_runs(run, root / "runs")
        cvalue = ["run", "method=cvalue", "data=acter", f"runs_dir={root / 'new'}", "wandb.mode=offline"]
        commands = {
            "--help": ["--help"],
            "data": ["data"],
            "data acter": ["data", "acter"],
            "score, ACTER": ["score", run / "terms.tsv", "--corpus", "acter/en/htfl/ann"],
            "run, C-value on ACTER": cvalue,
            "run, already finished": cvalue,
            "report, 1 run": ["report", run, "-o", root / "one.html"],
            "report, 200 runs": ["report", root / "runs", "-o", root / "many.html"],
            "distance, two folders": ["distance", root / "1k", root / "600k"],
            **{f"extract, {name} words": ["extract", root / name, "-o", root / "terms.xlsx"] for name in SIZES},
            **{f"extract --model, {name} words": ["extract", root / name, "--model", run] for name in SIZES},
        }
        results = {name: timed("-m", "atebench", *arguments) for name, arguments in commands.items()}
        results["atebench.extract, 60k words"] = timed(
            "-c", f"import atebench; atebench.extract({str(root / '60k')!r})"
        )
    report("commands", "Wall time of a new process", results)
