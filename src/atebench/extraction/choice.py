"""Which method `extract` applies, and where it may send the user's text."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atebench.configuration import CONF_DIR, build, compose_config, corpus_source
from atebench.overrides import quoted
from atebench.runfolder import RunFolder
from atedata.errors import UserError, require_one_of
from atedata.method import Method, Task
from atedata.splits import all_labels

_NEEDS_TRAINING = ("iobate", "templateate", "ensemble")


@dataclass(frozen=True)
class Choice:
    model: Path | None
    method: str | None
    llm: str | None
    base_url: str | None
    wikipedia: str | None

    def _llm_overrides(self) -> list[str]:
        if self.base_url and not self.llm:
            raise UserError("--base-url needs --llm MODEL")
        remote = ["llm=openai", quoted("llm.base_url", self.base_url)] if self.base_url else []
        return [*remote, *([quoted("llm.model", self.llm)] if self.llm else [])]

    def build(self, for_keyphrases: bool | None) -> Method:
        if self.model and self.method:
            raise UserError("give a run folder or a method, not both")
        method = RunFolder(self.model).load_method() if self.model else self._untrained(bool(for_keyphrases))
        if for_keyphrases is not None:
            method.for_keyphrases = for_keyphrases
        prompting = [self._with_consent(part) for part in _whole_and_parts(method)]
        if self.llm and not any(prompting):
            raise UserError(f"{method.name} does not use an LLM")
        return method

    def _untrained(self, for_keyphrases: bool) -> Method:
        prompted = "kang_shin" if for_keyphrases else "promptate"
        name = (self.method or (prompted if self.llm else "cvalue")).lower()
        if name.startswith(_NEEDS_TRAINING):
            raise UserError(
                f"{name} must be trained first: `atebench run method={name} data=acter`, then --model RUN_FOLDER"
            )
        names = (path.stem for path in sorted((CONF_DIR / "method").glob("*.yaml")))
        require_one_of("the method", name, [each for each in names if not each.startswith(_NEEDS_TRAINING)])
        settings = []
        if name == "srd":
            # There is no training set to retrieve from.
            settings = ["method.demonstrations=none"]
        elif name == "kang_shin" and not self.method:
            # A default must not need spaCy's tagger.
            settings = ["method.strategy=role"]
        method: Method = build(compose_config([f"method={name}", *settings, *self._llm_overrides()]).method)
        method.for_keyphrases = for_keyphrases
        with tempfile.TemporaryDirectory() as store:
            examples = all_labels(corpus_source("sample"), "en", "ann") if name == "promptate" else ()
            method.fit(Task(examples, (), (), "en", "keyphrases" if for_keyphrases else "ann", Path(store)))
        return method

    def _with_consent(self, method: Any) -> bool:
        """A run folder may be anyone's, so no address in it is used. Returns whether the method prompts."""
        if hasattr(method, "wikipedia"):
            method.wikipedia = build(compose_config(["method=mapex"]).method.wikipedia)
            method.wikipedia.contact, method.wikipedia.send_own_phrases = self.wikipedia, bool(self.wikipedia)
        if not hasattr(method, "llm"):
            return False
        if self.model and self.llm:
            method.llm = build(compose_config(self._llm_overrides()).llm)
        elif self.model and (address := getattr(method.llm, "base_url", None)):
            raise UserError(
                f"this run prompts {method.llm.model_name} at {address}. To send your text there, "
                f"add --llm {method.llm.model_name} --base-url {address}"
            )
        elif method.llm.provenance == "replayed":
            raise UserError("this run replayed a recording; name a model with --llm")
        return True


def _whole_and_parts(method: Method) -> list[Method]:
    return [method, *(each for part in method.parts() for each in _whole_and_parts(part))]
