import pytest
import torch

from prism_train.int8 import has_int8, use_int8


@pytest.mark.skipif(not has_int8(), reason="torch has int8 kernels only for x86")
def test_a_frozen_layer_keeps_its_output_and_gradient_despite_a_huge_mean():
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(64, 48).requires_grad_(False), torch.randn(2, 16, 64)
    x[..., 3] += 500
    upstream = torch.randn(2, 16, 48) * torch.logspace(-6, 0, 16)[:, None]

    def run():
        output = layer(given := x.clone().requires_grad_())
        output.backward(upstream)
        return output.detach(), given.grad

    output, gradient = run()
    use_int8(layer)
    rounded, rounded_gradient = run()
    assert 0 < (rounded - output).abs().max() < 0.05
    assert torch.cosine_similarity(rounded_gradient, gradient, dim=-1, eps=1e-20).min() > 0.999
