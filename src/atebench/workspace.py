"""`atebench workspace`: a saved W&B view that compares the tracks."""

from typing import Any

from atebench.tracking import mode_of
from atedata.errors import UserError

_BARS = {
    "Scores": ["score", "precision", "recall", "val/f1", "span/f1"],
    "Keyphrases": ["f1@5", "f1@10", "f1@M", "present/f1@5", "absent/recall@10"],
    "Errors and leaks": ["malformed/any", "errors/partial", "errors/over", "leak/train_text", "leak/train_gold"],
}
_TRADE_OFFS = ["labelled_sentences", "train_seconds", "extract_seconds", "llm/cost"]


def comparison_workspace(entity: str, project: str) -> Any:
    import wandb_workspaces.reports.v2 as panels
    import wandb_workspaces.workspaces as workspaces

    sections: dict[str, list[Any]] = {
        name: [panels.BarPlot(title=key, metrics=[panels.SummaryMetric(key)]) for key in keys]
        for name, keys in _BARS.items()
    }
    sections["Annotate or prompt"] = [
        panels.ScatterPlot(
            title=f"score by {key}", x=panels.SummaryMetric(key), y=panels.SummaryMetric("score"), log_x=True
        )
        for key in _TRADE_OFFS
    ]
    sections["Training"] = [
        panels.LinePlot(title=key, x="trainer/global_step", y=[key]) for key in ("train/loss", "val/f1")
    ]
    sections["Tables"] = [
        panels.WeavePanelSummaryTable(table_name=name) for name in ("comparison", "predictions", "errors")
    ]
    return workspaces.Workspace(
        entity=entity,
        project=project,
        name="atebench comparison",
        sections=[workspaces.Section(name=name, panels=own, is_open=True) for name, own in sections.items()],
        # By signature first, so that no bar averages scores that cannot be compared.
        runset_settings=workspaces.RunsetSettings(
            groupby=[workspaces.Config("run.signature"), workspaces.Config("run.method")]
        ),
    )


def create_workspace(entity: str, project: str) -> str:
    """Returns its address."""
    import wandb

    if mode_of("auto") != "online":
        raise UserError("a workspace is made on the W&B server: run `wandb login`, and leave WANDB_MODE unset")
    try:
        return str(comparison_workspace(entity, project).save().url)
    except (wandb.Error, RuntimeError, ValueError, OSError) as error:
        raise UserError(f"W&B did not save the workspace in {entity}/{project}: {error}") from error
