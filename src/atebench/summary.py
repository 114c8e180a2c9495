"""What a sweep says when it ends: its table, its W&B summary run, its estimate, and what failed."""

import sys
from pathlib import Path

from atebench.reporting.comparison import Comparison, compare
from atebench.reporting.runs import Run
from atebench.reporting.tables import print_tables, records
from atebench.sweep import Outcome, Sweep, run_sweep
from atebench.table import new_table, print_plainly
from atebench.tracking import log_table, tracked
from atedata.errors import UserError

_ESTIMATES = {"Requests": "new_replies", "Input tokens": "new_prompt_tokens", "Output tokens": "new_completion_tokens"}


def _print_estimate(jobs: list[Outcome]) -> None:
    table = new_table(["Run"], [*_ESTIMATES, "Cost"])
    usages = {Path(str(job.folder)).name: job.usage for job in jobs}
    totals = {key: sum(usage.get(key, 0) for usage in usages.values()) for usage in usages.values() for key in usage}
    for name, usage in {**usages, "Total": totals}.items():
        counts = [f"{usage.get(f'llm/{key}', 0):,.0f}" for key in _ESTIMATES.values()]
        table.add_row(name, *counts, f"{usage['llm/new_cost']:.4f}" if "llm/new_cost" in usage else "")
    notes = ["Nothing was sent. Cached replies and finished runs are free. Output tokens allow for long answers."]
    if any(usage and "llm/new_cost" not in usage for usage in usages.values()):
        notes.append("For the cost with llm=openai, set llm.input_price and llm.output_price, per million tokens.")
    print_plainly(table, *notes)


def _log_summary(first: Outcome, tables: list[Comparison], sweep: Sweep) -> None:
    counts = {state.replace(" ", "_"): len(sweep.with_state(state)) for state in ("finished", "failed", "left out")}
    folder = Path(str(first.folder)).parent / "summaries"
    folder.mkdir(exist_ok=True)
    with tracked(first.wandb, folder, f"{first.wandb['group']} summary", "summary", {}) as logged:
        log_table(logged, "comparison", *records(tables))
        logged.summary.update({f"jobs/{name}": count for name, count in counts.items()})


def conclude(sweep: Sweep) -> int:
    """Returns the exit status."""
    runs, failed, left_out = sweep.runs, sweep.with_state("failed"), sweep.with_state("left out")
    if left_out and len(left_out) == len(sweep.outcomes):
        raise UserError(f"no job of this sweep is possible: {left_out[0].reason}")
    tables = compare([Run(folder) for folder in runs], with_published=False)
    print_tables(tables)
    if rehearsed := sweep.with_state("rehearsed"):
        _print_estimate(rehearsed)
    if runs and len(sweep.outcomes) > 1:
        _log_summary(sweep.with_state("finished")[0], tables, sweep)
    for outcome in left_out:
        print(f"Left out: {outcome.overrides}: {outcome.reason}", file=sys.stderr)
    for outcome in failed:
        print(f"atebench: failed: {outcome.overrides}: {outcome.reason}", file=sys.stderr)
    if failed:
        return 1 if runs or rehearsed else min(outcome.exit_status for outcome in failed)
    return 0 if all(folder.metrics()["complete"] for folder in runs) else 1


def run(*overrides: str) -> list[Path]:
    """As `atebench run`, which prints the same. Returns the run folders, and raises if a job failed."""
    sweep = run_sweep(overrides)
    if conclude(sweep):
        raise UserError("a job failed or is incomplete; the others are finished, and a repeat skips them")
    return [folder.path for folder in sweep.runs]
