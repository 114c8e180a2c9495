"""Batched generation that reads the shared prompt prefix once and drops each row as it finishes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import torch
from jinja2 import TemplateError
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

from atedata.errors import UserError
from atemodels.batching import batches_by_length, padded, padding_mask
from atemodels.hardware import Hardware
from atemodels.hub import load_pretrained, load_weights
from promptate.llm.messages import Outcome, Refusal, Reply, Request
from promptate.llm.prefix import Prefix, can_share_prefix, own_mask, read_prefix

# Bounds a batch's memory when its prompts are long.
_BATCH_TOKENS = 16384


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    limit: int
    # Its own, so that a sample does not depend on the batch or on where a run was resumed.
    seed: int
    # The start of the answer, which `tokens` already end with.
    opening: str = ""


class ChatDecoder:
    def __init__(self, model: str, hardware: Hardware) -> None:
        self.tokenizer = load_pretrained(AutoTokenizer, model)
        if not self.tokenizer.chat_template:
            raise UserError(f"{model} is not a chat model: its tokenizer has no chat template")
        self.model = load_weights(AutoModelForCausalLM, model, dtype=hardware.dtype).to(hardware.device).eval()
        self._prefill_tokens = hardware.batch_tokens
        stops = self.model.generation_config.eos_token_id
        self._stops = {self.tokenizer.eos_token_id, *(stops if isinstance(stops, list) else [stops])}
        self._context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)

    def tokenise(self, requests: Sequence[Request]) -> list[list[int]]:
        try:
            texts = self.tokenizer.apply_chat_template(
                [request.messages for request in requests], add_generation_prompt=True, tokenize=False
            )
        except TemplateError as error:
            raise UserError(f"the model's chat template rejects the dialogue: {error}") from error
        texts = [text + request.opening for text, request in zip(texts, requests, strict=True)]
        tokens: list[list[int]] = self.tokenizer(texts, verbose=False, add_special_tokens=False)["input_ids"]
        return tokens

    @torch.inference_mode()
    def generate(
        self, prompts: Sequence[Prompt], temperature: float | None, rows: int, deliver: Callable[[int, Outcome], None]
    ) -> None:
        if temperature is None:
            defaults = self.model.generation_config
            temperature = (defaults.temperature or 1.0) if defaults.do_sample else 0.0
        fitting = []
        for index, prompt in enumerate(prompts):
            if self._context and len(prompt.tokens) + prompt.limit > self._context:
                deliver(index, Refusal(f"prompt and answer need more than {self._context} tokens", too_long=True))
            else:
                fitting.append(index)
        if not fitting:
            return
        common = _common_prefix([prompts[index].tokens[:-1] for index in fitting])
        prefix = read_prefix(self.model, common) if common and can_share_prefix(self.model.config) else None
        skipped = len(common) if prefix else 0
        if not prefix and can_share_prefix(self.model.config):
            self.model.set_attn_implementation("sdpa")
        lengths = [len(prompts[index].tokens) - skipped for index in fitting]
        for batch in batches_by_length(lengths, _BATCH_TOKENS, rows):
            chosen = {fitting[place]: prompts[fitting[place]] for place in batch}
            self._generate_batch(chosen, prefix, skipped, temperature, deliver)

    def _generate_batch(
        self,
        prompts: dict[int, Prompt],
        prefix: Prefix | None,
        skipped: int,
        temperature: float,
        deliver: Callable[[int, Outcome], None],
    ) -> None:
        device, active = self.model.device, list(prompts)
        # Padded on the left, so that every row's next token is in the last column.
        backwards = [prompt.tokens[skipped:][::-1] for prompt in prompts.values()]
        pending, real = padded(backwards, 0).flip(1).to(device), padding_mask(backwards).flip(1).to(device)
        generators = {index: torch.Generator().manual_seed(prompt.seed) for index, prompt in prompts.items()}
        answers: dict[int, list[int]] = {index: [] for index in prompts}
        cache, seconds_each, clock = None, 0.0, time.perf_counter()
        while active:
            # A long prompt goes in by columns, which keeps activations small.
            columns = max(1, self._prefill_tokens // len(active))
            ids, pending = pending[:, :columns], pending[:, columns:]
            seen = real[:, : real.shape[1] - pending.shape[1]]
            inputs: dict[str, Any] = {"attention_mask": seen}
            if prefix:
                inputs = {"attention_mask": own_mask(seen, ids.shape[1], self.model.dtype), "prefix": prefix}
            positions = (seen.cumsum(1)[:, -ids.shape[1] :] - 1).clamp_min(0) + skipped
            output = self.model(
                input_ids=ids, position_ids=positions, cache=cache, use_cache=True, logits_to_keep=1, **inputs
            )
            cache = output.cache
            if pending.shape[1]:
                continue
            tokens = _choose(output.logits[:, -1], temperature, [generators[index] for index in active])
            now = time.perf_counter()
            seconds_each, clock = seconds_each + (now - clock) / len(active), now
            going = []
            for row, (index, token) in enumerate(zip(active, tokens, strict=True)):
                answers[index].append(token)
                if token in self._stops or len(answers[index]) >= prompts[index].limit:
                    deliver(index, self._reply(prompts[index], answers[index], seconds_each))
                else:
                    going.append(row)
            kept = torch.tensor(going, dtype=torch.long, device=device)
            if len(going) < len(active):
                cache.reorder_cache(kept)
            active = [active[row] for row in going]
            pending = torch.tensor(tokens, device=device)[kept, None]
            real = torch.cat([real[kept], torch.ones_like(pending, dtype=torch.bool)], dim=1)

    def _reply(self, prompt: Prompt, answer: list[int], seconds: float) -> Reply:
        cut_off = answer[-1] not in self._stops
        text = self.tokenizer.decode(answer if cut_off else answer[:-1], skip_special_tokens=True)
        return Reply(prompt.opening + text, len(prompt.tokens), len(answer), seconds, cut_off)


def _common_prefix(rows: Sequence[list[int]]) -> list[int]:
    return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(min(rows), max(rows), strict=False))]


def _choose(logits: Tensor, temperature: float, generators: Sequence[torch.Generator]) -> list[int]:
    if temperature == 0:
        return logits.argmax(-1).tolist()
    rows = (logits.float() / temperature).softmax(-1).cpu()
    return [int(torch.multinomial(row, 1, generator=own)) for row, own in zip(rows, generators, strict=True)]
