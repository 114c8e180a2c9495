"""The few-shot dialogue, from template files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from atedata.errors import UserError
from atedata.tables import read_text

_SHIPPED = Path(__file__).parent / "prompts"
_TURNS = (("system", "system.j2"), ("user", "question.j2"), ("assistant", "confirmation.j2"), ("user", "request.j2"))


class Dialogue:
    """A file in `folder` replaces the shipped one of the same name. A turn that comes out empty is left out."""

    def __init__(self, folder: str | None) -> None:
        self.sources = _sources(_SHIPPED)
        if folder is not None:
            own = _sources(Path(str(folder)).expanduser())
            if not own.keys() & self.sources.keys():
                raise UserError(f"method.prompts: {folder} has none of {', '.join(sorted(self.sources))}")
            self.sources |= own
        self._templates = SandboxedEnvironment(
            loader=DictLoader(self.sources), undefined=StrictUndefined, auto_reload=False
        )

    def messages(self, values: Mapping[str, Any]) -> list[dict[str, str]]:
        messages = []
        for role, name in _TURNS:
            try:
                content = self._templates.get_template(name).render(values).strip()
            except TemplateError as error:
                raise UserError(f"the prompt template {name}: {type(error).__name__}: {error}") from error
            if content:
                messages.append({"role": role, "content": content})
        return messages


def _sources(folder: Path) -> dict[str, str]:
    return {path.name: read_text(path) for path in folder.glob("*.j2")}
