"""Weights & Biases: online for a user who is logged in, otherwise offline, and never with a prompt."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from atedata.errors import UserError, require_one_of


def _mode(wanted: str) -> Any:
    import wandb

    require_one_of("wandb.mode", wanted, ["auto", "online", "offline", "disabled"])
    # The user's own choice, through WANDB_MODE or `wandb offline`.
    chosen = wandb.setup().settings.mode
    if wanted in ("offline", "disabled") or (wanted == "auto" and chosen != "online"):
        return chosen if wanted == "auto" else wanted
    if wandb.login(prompt=False, verify=False):
        return "online"
    if wanted == "online":
        raise UserError("wandb.mode is online, but you are not logged in; run `wandb login`")
    return "offline"


@contextmanager
def tracked(settings: Mapping[str, Any], folder: Path, config: Mapping[str, Any]) -> Iterator[Any]:
    """One W&B run for one job."""
    import wandb

    run = wandb.init(
        project=settings["project"],
        entity=settings["entity"],
        group=settings["group"],
        name=folder.name,
        job_type=config["method"]["name"],
        config=dict(config),
        dir=folder,
        mode=_mode(settings["mode"]),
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
