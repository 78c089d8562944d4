"""Eight-bit linear layers for x86 CPUs, on the oneDNN kernels that ship with torch.

Language models have a few activations far larger than the rest, which plain rounding cannot
survive. So inputs and weights are both turned by a Hadamard matrix first, which spreads those
values out and leaves the product as it was (as in QuaRot). Each token has a scale of its own, so a
result does not depend on what else is in the batch.
"""

from functools import cache

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from kgtrace.llm.precision import has_vnni

_BLOCK = 128
# Without VNNI, two products are summed in sixteen bits, and a sum that does not fit is clipped. 2 * 181 * 90 fits.
_LARGEST = 127 if has_vnni() else 90


@cache
def _rotation(block: int) -> Tensor:
    return torch.tensor(hadamard(block) / block**0.5, dtype=torch.float32)


def _rotated(rows: Tensor, block: int) -> Tensor:
    return torch.matmul(rows.reshape(-1, block), _rotation(block)).view(-1, rows.shape[-1])


def _scales(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_min(1e-12) / _LARGEST


class Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear, block: int = _BLOCK) -> None:
        super().__init__()
        self._block = block
        rounded = torch.empty(layer.weight.shape, dtype=torch.int8)
        scales = torch.empty(layer.out_features, 1)
        for start in range(0, layer.out_features, _BLOCK):  # In parts that stay in the CPU's cache.
            part = slice(start, start + _BLOCK)
            weight = _rotated(layer.weight.detach()[part].float(), block)
            scales[part] = _scales(weight)
            rounded[part] = weight.div_(scales[part]).round_()
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self._bias = None if layer.bias is None else layer.bias.detach().float()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = _rotated(inputs, self._block)
        scales = _scales(rows)
        # The kernel takes unsigned bytes around a middle value; the extra half makes the cast round.
        # It is three times as fast by way of int16.
        rounded = rows.div_(scales).add_(_LARGEST + 1.5).to(torch.int16).to(torch.uint8)
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            _LARGEST + 1,
            self._packed,
            self._scales,
            self._zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        outputs = outputs.mul_(scales).view(*inputs.shape[:-1], -1)
        return outputs if self._bias is None else outputs.add_(self._bias)


def quantize(model: nn.Module, block: int = _BLOCK) -> None:
    """Make the linear layers eight-bit, one at a time to keep memory low, and the rest float32.

    A wider `block` spreads an outlier further, and takes longer.
    """
    parents = [module for module in model.modules() if any(module.children())]
    for parent in parents:
        for name, layer in list(parent.named_children()):
            if isinstance(layer, nn.Linear) and layer.in_features % block == 0:
                setattr(parent, name, Int8Linear(layer, block))
    model.float()
