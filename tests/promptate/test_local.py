import pytest
import torch

from atebench.configuration import build, compose_config
from promptate.llm.messages import Request
from support import run

SUBJECTS = ["rotor", "the yaw drive of a large offshore wind turbine", "a hub", "rotor blades and their pitch"]


def local(model, *overrides):
    return build(compose_config([f"llm.model={model}", "llm.precision=32-true", *overrides]).llm)


def requests(subjects=SUBJECTS):
    system = {"role": "system", "content": "Answer in a few words what the user's phrase means."}
    return [Request([system, {"role": "user", "content": text}], text, 5 + len(text) % 7) for text in subjects]


@pytest.mark.parametrize("kind", ["llama", "qwen3", "mistral", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_batched_replies_equal_plain_generation(tiny_model, empty_cache, kind):
    llm = local(kind if "/" in kind else tiny_model(kind), "llm.batch_size=3")
    decoder, expected = llm.decoder, []
    for request, tokens in zip(requests(), decoder.tokenise(requests()), strict=True):
        output = decoder.model.generate(torch.tensor([tokens]), max_new_tokens=request.answer_tokens, do_sample=False)
        expected.append(decoder.tokenizer.decode(output[0, len(tokens) :], skip_special_tokens=True))
    decoder._prefill_tokens = 12
    assert [reply.text for reply in llm.complete(requests())] == expected
    assert all(expected)


def test_a_sample_depends_on_its_seed_and_not_on_its_batch(tiny_model, monkeypatch, tmp_path):
    def sample(subjects, seed, cache):
        monkeypatch.setenv("ATEBENCH_CACHE", str(tmp_path / cache))
        return local(tiny_model("llama"), "llm.temperature=1", f"seed={seed}").complete(requests(subjects))[0].text

    assert sample(SUBJECTS, 0, "a") == sample(SUBJECTS[:1], 0, "b") != sample(SUBJECTS, 1, "a")


def test_cached_replies_need_no_model(tiny_model, empty_cache):
    first, second = local(tiny_model("llama")), local(tiny_model("llama"))
    replies = first.complete(requests(["rotor", "rotor"]))
    assert [(reply.fresh, reply.cut_off) for reply in replies] == [(True, True), (False, True)]
    assert second.complete(requests(["rotor"])) == [replies[1]]
    assert "decoder" not in vars(second)


def test_sentences_beyond_the_context_are_split(tiny_model, empty_cache, tmp_path):
    llm = local(tiny_model("llama"))
    assert [getattr(reply, "too_long", False) for reply in llm.complete(requests(["hub " * 600, "hub"]))] == [
        True,
        False,
    ]
    metrics = run(tmp_path, "method=promptate", f"llm.model={tiny_model('llama')}", "llm.max_tokens=2").metrics()
    assert (metrics["complete"], metrics["llm/cut_off"]) == (True, 35)
