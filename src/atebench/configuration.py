"""Hydra's configuration files and the objects that they describe."""

from collections.abc import Sequence
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import InstantiationException
from hydra.utils import get_object, instantiate
from omegaconf import DictConfig, OmegaConf

from atedata.errors import UserError, require_one_of
from atedata.sources import Source
from atedata.splits import Split

_PACKAGE = Path(__file__).parent
# A wheel holds conf/ inside the package; a checkout has it beside src/.
CONF_DIR = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"
_METHOD_PACKAGES = ("atebench", "atemodels", "iobate", "promptate", "rankate", "templateate")

OmegaConf.register_new_resolver("names", lambda jobs: ",".join(jobs), replace=True)


def compose_config(overrides: Sequence[str]) -> DictConfig:
    if GlobalHydra.instance().is_initialized():
        return compose("config", list(overrides))
    with initialize_config_dir(str(CONF_DIR), version_base="1.3"):
        return compose("config", list(overrides))


def build(node: DictConfig, **more: Any) -> Any:
    try:
        return instantiate(node, _convert_="all", **more)
    except InstantiationException as error:
        if isinstance(error.__cause__, UserError):
            raise error.__cause__ from None
        if isinstance(error.__cause__, TypeError) and "keyword" in str(error.__cause__):
            raise UserError(f"a setting is unknown or missing: {error.__cause__}") from None
        raise


def build_split(node: DictConfig) -> Split:
    split: Split = build(node, sources=lambda name: corpus_source(name) if name in corpus_names() else None)
    return split


def build_stored(node: DictConfig) -> Any:
    """Like `build`, for a file that may be someone else's: it can name only atebench's own settings classes."""
    _check_stored(OmegaConf.to_container(node, resolve=False))
    return build(node)


def _check_stored(value: object) -> None:
    if isinstance(value, str) and "${" in value:
        raise UserError(f"a stored configuration cannot hold the interpolation {value}")
    if isinstance(value, dict):
        if (target := value.get("_target_")) is not None:
            own = str(target).partition(".")[0] in _METHOD_PACKAGES and get_object(target)
            if not (is_dataclass(own) and f"{own.__module__}.{getattr(own, '__name__', '')}" == target):
                raise UserError(f"a stored configuration cannot build {target}")
        value = [] if value.get("_recursive_") is False and "${" not in str(value) else list(value.values())
    for item in value if isinstance(value, list) else ():
        _check_stored(item)


def corpus_names() -> list[str]:
    return sorted(path.stem for path in (CONF_DIR / "data").glob("*.yaml") if path.stem != "custom")


def corpus_source(name: str) -> Source:
    require_one_of("the corpus", name, corpus_names())
    source: Source = build(OmegaConf.load(CONF_DIR / "data" / f"{name}.yaml").corpus)
    return source


def plain(node: DictConfig) -> dict[str, Any]:
    container = OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    assert isinstance(container, dict)
    return {str(key): value for key, value in container.items()}
