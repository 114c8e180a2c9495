"""Prompts, from template files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from atedata.errors import UserError
from atedata.files import read_text

_SHIPPED = Path(__file__).parent / "prompts"


class Dialogue:
    """A file in `folder` replaces the method's shipped one of the same name."""

    def __init__(self, method: str, folder: str | None) -> None:
        self.sources = _sources(_SHIPPED / method)
        if folder is not None:
            own = _sources(Path(str(folder)).expanduser())
            if not own.keys() & self.sources.keys():
                raise UserError(f"method.prompts: {folder} has none of {', '.join(sorted(self.sources))}")
            self.sources |= own
        self._templates = SandboxedEnvironment(
            loader=DictLoader(self.sources), undefined=StrictUndefined, auto_reload=False
        )

    def render(self, name: str, values: Mapping[str, Any]) -> str:
        try:
            return self._templates.get_template(f"{name}.j2").render(values).strip()
        except TemplateError as error:
            raise UserError(f"the prompt template {name}.j2: {type(error).__name__}: {error}") from error


def turns(*spoken: tuple[str, str]) -> list[dict[str, str]]:
    """An empty turn is left out."""
    return [{"role": role, "content": content} for role, content in spoken if content]


def _sources(folder: Path) -> dict[str, str]:
    return {path.name: read_text(path) for path in folder.glob("*.j2")}
