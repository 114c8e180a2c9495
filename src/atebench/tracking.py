"""Weights & Biases: online for a user who is logged in, otherwise offline, and never with a prompt."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from atedata.errors import UserError, require_one_of
from eval.analysis import Entry

_COLUMNS = ["document", "phrase", "outcome", "error_type", "label", "frequency", "seen_in_training"]


def mode_of(wanted: str) -> Any:
    import wandb

    require_one_of("wandb.mode", wanted, ["auto", "online", "offline", "disabled"])
    if wanted in ("offline", "disabled"):
        return wanted
    # The user's own choice, through WANDB_MODE or `wandb offline`.
    if wanted == "auto" and (chosen := wandb.setup().settings.mode) != "online":
        return chosen
    if wandb.login(prompt=False, verify=False):
        return "online"
    if wanted == "online":
        raise UserError("wandb.mode is online, but you are not logged in; run `wandb login`")
    return "offline"


@contextmanager
def tracked(
    settings: Mapping[str, Any], folder: Path, name: str, job_type: str, config: Mapping[str, Any]
) -> Iterator[Any]:
    """One W&B run."""
    import wandb

    run = wandb.init(
        project=settings["project"],
        entity=settings["entity"],
        group=settings["group"],
        name=name,
        job_type=job_type,
        config=dict(config),
        dir=folder,
        mode=mode_of(settings["mode"]),
        # Otherwise a sweep's second job is merged into the first.
        reinit="create_new",
        # The console and the command line may quote the user's text.
        settings=wandb.Settings(silent=True, console="off", disable_git=True, save_code=False, x_disable_meta=True),
    )
    exit_code = 1
    try:
        yield run
        exit_code = 0
    finally:
        run.finish(exit_code=exit_code)


def log_table(run: Any, name: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    import wandb

    if not run.disabled:
        # W&B refuses longer tables; the run folder has everything.
        run.summary[f"{name}_rows"] = len(rows)
        data = [list(row) for row in rows[: wandb.Table.MAX_ROWS]]
        run.log({name: wandb.Table(columns=list(columns), data=data)})


def log_tables(run: Any, entries: Sequence[Entry]) -> None:
    def row(entry: Entry) -> list[Any]:
        outcome = "right" if entry.predicted and entry.gold else "wrong" if entry.predicted else "missed"
        texts = [entry.document, entry.text, outcome, entry.error_type, entry.label]
        return [*(text or "" for text in texts), entry.frequency, entry.seen]

    log_table(run, "predictions", _COLUMNS, [row(entry) for entry in entries if entry.predicted])
    log_table(run, "errors", _COLUMNS, [row(entry) for entry in entries if entry.predicted != entry.gold])
