"""Term and keyphrase extraction: train a model or prompt one?

import atebench

glossary = atebench.extract("documents/")
glossary.save("terms.xlsx")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from atebench.extraction.entries import Term
    from atebench.extraction.extractor import extract
    from atebench.extraction.glossary import Glossary
    from atebench.reporting.report import report
    from atebench.scoring import score
    from atebench.summary import run
    from atedata.errors import UserError

__all__ = ["Glossary", "Term", "UserError", "extract", "report", "run", "score"]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Glossary": "atebench.extraction.glossary",
    "Term": "atebench.extraction.entries",
    "UserError": "atedata.errors",
    "extract": "atebench.extraction.extractor",
    "report": "atebench.reporting.report",
    "run": "atebench.summary",
    "score": "atebench.scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'atebench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
