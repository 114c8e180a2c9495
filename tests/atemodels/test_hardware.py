import pytest
import torch

from atedata.errors import UserError
from atemodels.hardware import Hardware
from atemodels.int8 import Int8Linear, use_int8


@pytest.mark.parametrize(
    ("cuda", "mps", "has_bf16", "expected"),
    [
        (True, False, True, ("cuda", "bf16-mixed")),
        (True, False, False, ("cuda", "16-mixed")),
        (False, True, True, ("mps", "bf16-mixed")),
        (False, True, False, ("mps", "32-true")),
        (False, False, True, ("cpu", "bf16-mixed")),
        (False, False, False, ("cpu", "32-true")),
    ],
)
def test_precision_follows_the_hardware(monkeypatch, cuda, mps, has_bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bf16)
    monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda *_: has_bf16)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    assert Hardware.choose() == Hardware(*expected)
    assert Hardware.choose({"accelerator": "cpu", "precision": 32}) == Hardware("cpu", "32-true")


def test_a_missing_device_is_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(UserError, match="no such device"):
        Hardware.choose({"accelerator": "cuda"})


@pytest.mark.skipif(not Hardware.choose({"accelerator": "cpu"}).has_fast_int8, reason="this CPU never uses int8")
@torch.no_grad()
def test_int8_is_close_despite_large_features_and_independent_of_the_batch():
    torch.manual_seed(0)
    model, inputs = torch.nn.Sequential(torch.nn.Linear(64, 48)).bfloat16(), torch.randn(3, 50, 64).bfloat16()
    inputs[..., 5] = 80
    model[0].weight[:, 5] /= 80
    inputs[1] *= 100
    inputs[2, 0] = 0
    given, expected = inputs.clone(), model(inputs).float()
    use_int8(model, lambda: model(inputs[0, :4]))
    outputs = model(inputs)
    assert isinstance(model[0], Int8Linear)
    assert ((outputs - expected).norm(dim=-1) < 0.03 * expected.norm(dim=-1)).all()
    assert torch.equal(model(inputs[:1]), outputs[:1])
    assert torch.equal(inputs, given)
