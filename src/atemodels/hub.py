"""Pretrained models, by hub name or from a folder."""

from functools import cache
from pathlib import Path
from typing import Any

from atedata.errors import UserError
from atedata.storage import digest, file_digest


def _cannot_load(model: str, error: Exception) -> UserError:
    reason = next(iter(str(error).strip().splitlines()), type(error).__name__)
    advice = "" if Path(model).is_absolute() else f" (with internet, `hf download {model}` gets a hub model)"
    return UserError(f"cannot load the model {model}: {reason}{advice}")


def revision(model: str) -> str:
    """The hub's commit, or a digest of a folder's files."""
    if Path(model).is_dir():
        return digest({path.name: file_digest(path) for path in Path(model).iterdir() if path.is_file()})
    return _hub_revision(model)


@cache
def _hub_revision(model: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, "config.json")).parent.name
    except (OSError, ValueError) as error:
        raise _cannot_load(model, error) from error


def load_config(model: str | Path, dropout: float) -> Any:
    from transformers import AutoConfig

    config = load_pretrained(AutoConfig, model)
    config.update({name: dropout for name, value in config.to_dict().items() if "dropout" in name and value})
    return config


def load_weights(auto_class: Any, model: str | Path, **settings: Any) -> Any:
    """A folder may be anyone's, so it must hold safetensors. Some hub models, such as the paper's mBART, may have only
    a PyTorch checkpoint, of which transformers reads nothing but the tensors."""
    return load_pretrained(auto_class, model, use_safetensors=Path(model).is_dir() or None, **settings)


def load_pretrained(auto_class: Any, model: str | Path, **settings: Any) -> Any:
    from transformers.utils import logging

    # Otherwise every load lists the pretraining heads that it does not use.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if not Path(model).is_dir():
        settings["revision"] = _hub_revision(str(model))
    try:
        return auto_class.from_pretrained(model, **settings)
    except (OSError, ValueError) as error:
        raise _cannot_load(str(model), error) from error
