"""llm=local against transformers' batched generate on the whole prompts."""

import argparse
import os
import tempfile

from harness import Result, isolated, measured, report
from prompts import llm_and_requests


def with_generate(count: int, batch_size: int) -> Result:
    import torch
    import transformers as hf

    llm, requests = llm_and_requests(count)
    tokenizer = hf.AutoTokenizer.from_pretrained(llm.model_name, padding_side="left")
    model = hf.AutoModelForCausalLM.from_pretrained(llm.model_name, dtype=torch.bfloat16)
    by_length, replies = sorted(requests, key=lambda request: len(request.subject)), {}
    with measured() as result:
        for start in range(0, len(by_length), batch_size):
            batch = by_length[start : start + batch_size]
            inputs = tokenizer.apply_chat_template(
                [request.messages for request in batch], add_generation_prompt=True, padding=True, return_tensors="pt"
            )
            output = model.generate(**inputs, do_sample=False, max_new_tokens=batch[-1].answer_tokens)
            for request, tokens in zip(batch, output[:, inputs.input_ids.shape[1] :], strict=True):
                replies[request.subject] = tokenizer.decode(tokens[: request.answer_tokens], skip_special_tokens=True)
    return result | {"precision": "bf16", "replies": [replies[request.subject] for request in requests]}


def with_atebench(count: int) -> Result:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ATEBENCH_CACHE"] = cache
        llm, requests = llm_and_requests(count, "llm.precision=bf16-mixed")
        llm.decoder.tokenise(requests[:1])
        with measured() as result:
            replies = llm.complete(requests)
    return result | {"precision": "bf16", "replies": [reply.text for reply in replies]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=48)
    parser.add_argument("--batch-size", type=int, default=16, help="of generate")
    options = parser.parse_args()
    plain, ours = (
        isolated(with_generate, options.sentences, options.batch_size),
        isolated(with_atebench, options.sentences),
    )
    ours["same_replies"] = sum(a == b for a, b in zip(plain.pop("replies"), ours.pop("replies"), strict=True))
    work = f"{options.sentences} random sentences of English equi, list format, SmolLM2-360M-Instruct"
    report("local_llm", work, {f"generate, batches of {options.batch_size}": plain, "atebench": ours})
