"""Writes a `transformers` encoder as an int8 ONNX graph, optimised as far as ONNX Runtime can."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from torch import nn

from prism_models.runtime.files import replacing


def export(base: Path, graph: Path) -> None:
    model = transformers.AutoModel.from_pretrained(base, add_pooling_layer=False, dtype=torch.float32).eval()
    with tempfile.TemporaryDirectory(dir=graph.parent) as work, replacing(graph) as draft:
        _export_onnx(model, Path(work)).replace(draft)


class _Fusable(nn.Module):
    """The same network, spelled as ONNX Runtime's optimiser expects: it misses the attention of `transformers` 5."""

    def __init__(self, model: transformers.PreTrainedModel) -> None:
        super().__init__()
        self.model: Any = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        config = self.model.config
        heads, width = config.num_attention_heads, config.hidden_size // config.num_attention_heads
        x = self.model.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids))
        padding = (1.0 - mask.unsqueeze(1).unsqueeze(2).float()) * -10000.0
        for block in self.model.encoder.layer:
            parts = (block.attention.self.query, block.attention.self.key, block.attention.self.value)
            query, key, value = (part(x).view(*x.shape[:2], heads, width).permute(0, 2, 1, 3) for part in parts)
            attention = (query @ key.transpose(-1, -2) / width**0.5 + padding).softmax(dim=-1)
            attended = (attention @ value).permute(0, 2, 1, 3).reshape(*x.shape[:2], config.hidden_size)
            x = block.attention.output(attended, x)
            x = block.output(block.intermediate(x), x)
        return x


def _export_onnx(model: transformers.PreTrainedModel, folder: Path) -> Path:
    plain, config, ids = folder / "fp32.onnx", model.config, torch.arange(5, 21).view(2, 8)
    axes = {name: {0: "batch", 1: "tokens"} for name in ("ids", "mask", "states")}
    torch.onnx.export(
        _Fusable(model).eval(), (ids, torch.ones_like(ids)), plain, input_names=["ids", "mask"],
        output_names=["states"], dynamic_axes=axes, opset_version=17, dynamo=False,
    )  # fmt: skip
    optimised = optimize_model(str(plain), "bert", config.num_attention_heads, config.hidden_size)
    fused = {name: count for name, count in optimised.get_fused_operator_statistics().items() if count}
    if fused.get("Attention") != config.num_hidden_layers:
        sys.exit(f"ONNX Runtime did not fuse the attention ({fused}), so it would not be a fair peer.")
    optimised.save_model_to_file(str(plain))
    quantize_dynamic(
        plain, folder / "int8.onnx", per_channel=True, weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )  # fmt: skip
    return folder / "int8.onnx"


if __name__ == "__main__":
    export(Path(sys.argv[1]), Path(sys.argv[2]))
