"""The special tokens around a source and a target, found by asking the tokenizer and the model."""

from dataclasses import dataclass
from typing import Any

import torch

from atedata.errors import UserError

_PROBE = "term"


@dataclass(frozen=True)
class Framing:
    before_source: list[int]
    after_source: list[int]
    # The decoder's start token comes first.
    before_target: list[int]
    after_target: list[int]

    @classmethod
    def of(cls, model: Any, tokenizer: Any, lang: str) -> "Framing":
        """`lang` is a language such as `fr`, or the tokenizer's own code for it."""
        if getattr(tokenizer, "src_lang", None):
            tokenizer.src_lang = tokenizer.tgt_lang = _language_code(tokenizer, lang)
        source, labels = tokenizer(_PROBE)["input_ids"], tokenizer(text_target=_PROBE)["input_ids"]
        if hasattr(model, "prepare_decoder_input_ids_from_labels"):
            start = int(model.prepare_decoder_input_ids_from_labels(labels=torch.tensor([labels]))[0, 0])
        else:
            start = model.config.decoder_start_token_id
        before_target, after_target = _around(labels, tokenizer(text_target=_PROBE, add_special_tokens=False))
        return cls(*_around(source, tokenizer(_PROBE, add_special_tokens=False)), [start, *before_target], after_target)


def _around(framed: list[int], bare: Any) -> tuple[list[int], list[int]]:
    start = framed.index(bare["input_ids"][0])
    return framed[:start], framed[start + len(bare["input_ids"]) :]


def _language_code(tokenizer: Any, lang: str) -> str:
    codes: list[str] = [*getattr(tokenizer, "lang_code_to_id", ()), *tokenizer.all_special_tokens]
    for code in codes:
        if lang in (code, code.partition("_")[0]):
            return code
    raise UserError(f"the model has no code for {lang}; name it with +method.ranker.language_codes.{lang}=CODE")
