"""Multiplies by a model's frozen weights in int8, which saves a third of a step on a processor without bfloat16."""

from functools import partial
from typing import Any

import torch
from torch import nn
from torch.nn import functional

WEIGHT_RANGE = 63
"""Seven bits, because without VNNI the sum of two products must fit in sixteen."""


class Product:
    """Rows times a fixed matrix (outputs, inputs). Each row of either has its own scale."""

    def __init__(self, matrix: torch.Tensor) -> None:
        self._scales = matrix.abs().amax(dim=1) / WEIGHT_RANGE
        rounded = (matrix / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        sizes = torch.maximum(rows.amax(dim=-1, keepdim=True), -rows.amin(dim=-1, keepdim=True)).clamp_(1e-20) / 127
        rounded = (rows / sizes).add_(128.5).to(torch.uint8).contiguous()
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, self._packed, self._scales, torch.zeros(len(self._scales), dtype=torch.long),
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return product.mul_(sizes)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, layer: nn.Linear, forth: Product, back: Product, x: torch.Tensor) -> torch.Tensor:
        # A few of RoBERTa's dimensions have huge means, which would use up the range.
        context.back, mean = back, x.mean(dim=(0, 1))
        return forth(x - mean).add_(functional.linear(mean, layer.weight, layer.bias))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[None, None, None, torch.Tensor]:
        return None, None, None, context.back(gradients[0])


def has_int8() -> bool:
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def use_int8(model: nn.Module) -> None:
    """For each frozen linear layer, whose input is (rows, tokens, width)."""
    for layer in model.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.forward = partial(_Linear.apply, layer, Product(layer.weight), Product(layer.weight.T))  # type: ignore[method-assign]
