"""A chat model run in this process with transformers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from atedata.errors import require_between
from atemodels.hub import load_pretrained, revision
from promptate.llm.base import GeneratingLlm
from promptate.llm.messages import Outcome, Request

if TYPE_CHECKING:
    from atemodels.hardware import Hardware
    from promptate.llm.decoding import ChatDecoder


@dataclass(kw_only=True)
class LocalLlm(GeneratingLlm):
    accelerator: str
    precision: str
    batch_size: int = field(compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("llm.batch_size", self.batch_size, 1, whole=True)

    def inputs(self) -> dict[str, str]:
        seed = {} if self.sampling_seed is None else {"sampling seed": str(self.seed)}
        return {self.model: revision(self.model), **seed}

    @cached_property
    def _hardware(self) -> "Hardware":
        from atemodels.hardware import Hardware

        return Hardware.choose({"accelerator": self.accelerator, "precision": self.precision})

    @cached_property
    def decoder(self) -> "ChatDecoder":
        from promptate.llm.decoding import ChatDecoder

        return ChatDecoder(self.model, self._hardware)

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return load_pretrained(AutoTokenizer, self.model)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def _identity(self) -> object:
        return "local", self.inputs(), str(self._hardware.dtype)

    def _token_limit(self, request: Request) -> int:
        return self.max_tokens or request.answer_tokens

    def _generate(self, requests: Sequence[Request], deliver: Callable[[int, Outcome], None]) -> None:
        from promptate.llm.decoding import Prompt

        prompts = [
            Prompt(tokens, self._token_limit(request), int(key[:15], 16), request.opening)
            for tokens, request, key in zip(
                self.decoder.tokenise(requests), requests, self._keys(requests), strict=True
            )
        ]
        self.decoder.generate(prompts, self.temperature, self.batch_size, deliver)
