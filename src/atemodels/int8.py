"""Eight-bit matrix products for inference on a CPU."""

import weakref

import torch
from torch import Tensor, nn

_LEVELS = 127


def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """A scale per row, so that a token's result does not depend on the rest of its batch."""
    scale = rows.abs().amax(dim=1, keepdim=True).clamp_min_(1e-6) / (_LEVELS - 1)
    return (rows / scale).round_().to(torch.int8), scale


class _Activations:
    """Shared by sibling layers, so that the query, key and value projections quantise their input once."""

    def __init__(self) -> None:
        self._source: weakref.ref[Tensor] | None = None

    def quantised(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        if self._source is None or self._source() is not inputs:
            rows, scale = _quantise(inputs.flatten(0, -2).bfloat16())
            # oneDNN packs the weights for unsigned input; signed input falls back to a far slower kernel.
            self._source, self._result = weakref.ref(inputs), (rows.view(torch.uint8).bitwise_xor_(128), scale)
        return self._result


class Int8Linear(nn.Module):
    """Stands in for a linear layer that needs no gradient."""

    def __init__(self, linear: nn.Linear, activations: _Activations | None = None) -> None:
        super().__init__()
        weight, scale = _quantise(linear.weight.detach().float())
        self._weight = torch.ops.onednn.qlinear_prepack(weight, None)
        self._scale = scale.flatten()
        self._zero = torch.zeros(linear.out_features, dtype=torch.long)
        self._bias = torch.zeros(1).bfloat16() if linear.bias is None else linear.bias.detach().bfloat16()
        self._activations = activations or _Activations()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scale = self._activations.quantised(inputs)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            rows, 1.0, 128, self._weight, self._scale, self._zero, None, 1.0, 0, torch.bfloat16, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scale, out=product).view(*inputs.shape[:-1], -1)


def use_int8(module: nn.Module) -> None:
    shared = _Activations()
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Int8Linear(child, shared))
        else:
            use_int8(child)
