"""Eight-bit matrix products for inference on a CPU."""

import weakref
from collections.abc import Callable
from contextlib import ExitStack

import torch
from torch import Tensor, nn

# In bf16 a scaled value can come out half a step too large, which must still fit.
_LARGEST = 126
# A few of an encoder's features are 20 times the rest and would leave those four bits, so they stay in bf16.
_EXACT_FEATURES = 8


def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    # Positive floats order as their bits do, and the maximum of integers is several times faster.
    bits = torch.int16 if rows.dtype == torch.bfloat16 else torch.int32
    scale = rows.abs().view(bits).amax(1, keepdim=True).view(rows.dtype).clamp_min_(1e-6).div_(_LARGEST)
    return (rows / scale).round_().to(torch.int8), scale


class _Activations:
    """Shared by layers with the same input, so that the query, key and value projections quantise it once."""

    def __init__(self, probe: Tensor) -> None:
        self.exact = probe.flatten(0, -2).abs().amax(0).topk(_EXACT_FEATURES).indices
        self._source: weakref.ref[Tensor] | None = None

    def split(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The small features in eight bits, each row's scale, and the large features followed by a one."""
        if self._source is None or self._source() is not inputs:
            rows = inputs.flatten(0, -2)
            large = rows[:, self.exact]
            small, scale = _quantise(rows.index_fill_(1, self.exact, 0))
            rows[:, self.exact] = large
            # oneDNN packs the weights for unsigned input; signed input falls back to a far slower kernel.
            self._result = small.view(torch.uint8).bitwise_xor_(128), scale, nn.functional.pad(large, (0, 1), value=1)
            self._source = weakref.ref(inputs)
        return self._result


class Int8Linear(nn.Module):
    """Stands in for a bf16 linear layer that needs no gradient."""

    def __init__(self, linear: nn.Linear, activations: _Activations) -> None:
        super().__init__()
        weight, scale = _quantise(linear.weight.float().index_fill(1, activations.exact, 0))
        self._weight = torch.ops.onednn.qlinear_prepack(weight, None)
        self._scale = scale.flatten()
        self._zero = torch.zeros(linear.out_features, dtype=torch.long)
        bias = linear.weight.new_zeros(linear.out_features) if linear.bias is None else linear.bias
        self._exact_weight = torch.cat([linear.weight[:, activations.exact].T, bias[None]])
        self._activations = activations

    def forward(self, inputs: Tensor) -> Tensor:
        small, scale, large = self._activations.split(inputs)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            small, 1.0, 128, self._weight, self._scale, self._zero, None, 1.0, 0, torch.bfloat16, "none", [], ""
        )
        return product.mul_(scale).addmm_(large, self._exact_weight).view(*inputs.shape[:-1], -1)


@torch.no_grad()
def use_int8(module: nn.Module, probe: Callable[[], object]) -> None:
    """`probe` runs the module on a fixed text, so that no result depends on which texts share a batch."""
    inputs: dict[nn.Module, Tensor] = {}
    layers = {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}
    with ExitStack() as hooks:
        for layer in layers.values():
            hooks.enter_context(layer.register_forward_pre_hook(lambda own, given: inputs.update({own: given[0]})))
        probe()
    shared = {id(tensor): _Activations(tensor) for tensor in inputs.values()}
    for name, layer in layers.items():
        if layer in inputs:
            module.set_submodule(name, Int8Linear(layer, shared[id(inputs[layer])]))
