"""Merges a checkpoint into its base model in NumPy, and writes a CTranslate2 int8 folder."""

import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec
from tokenizers import Tokenizer

from prism_models.errors import ModelError, PrismError
from prism_models.runtime.checkpoint import ENCODER, HEADS, Manifest, TensorFile, Tensors, checkpoint_hash, read_tensors
from prism_models.runtime.hub import fetch

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")


def convert(checkpoint: Path, out: Path) -> None:
    manifest = Manifest.load(checkpoint)
    files = fetch(manifest.base)
    config = json.loads(files["config.json"].read_bytes())
    if config["model_type"] not in ARCHITECTURES or config["hidden_act"] != "gelu":
        raise ModelError(f"{manifest.base.name} cannot be served. Use one of: {', '.join(ARCHITECTURES)}.")
    config["num_hidden_layers"] = manifest.depth or config["num_hidden_layers"]
    changes = read_tensors(checkpoint / ENCODER) if (checkpoint / ENCODER).exists() else {}
    weights = Merged(files["model.safetensors"], changes)
    centre(weights, config["num_hidden_layers"])

    spec = _encoder_spec(config, weights)
    tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
    spec.register_vocabulary([tokenizer.id_to_token(i) or f"<unused{i}>" for i in range(config["vocab_size"])])
    spec.config.unk_token = "[UNK]" if config["model_type"] == "bert" else "<unk>"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    out.mkdir(parents=True, exist_ok=True)
    spec.save(str(out))
    shutil.copyfile(files["tokenizer.json"], out / "tokenizer.json")
    if (checkpoint / HEADS).exists():
        shutil.copyfile(checkpoint / HEADS, out / HEADS)
    replace(manifest, version=checkpoint_hash(checkpoint)).save(out)


class Merged(Tensors):
    """Holds the changes, and reads a tensor of the base each time that it is asked for, with its adapter added.

    So a large model is never in memory as float32.
    """

    def __init__(self, base: Path, changes: Tensors) -> None:
        super().__init__(changes)
        self._base = TensorFile(base)
        self._stored_as = {_plain_name(name): name for name in self._base.names}

    def __missing__(self, name: str) -> np.ndarray:
        tensor, layer = self._base.read(self._stored_as[name]), name.removesuffix(".weight")
        return tensor + self[f"{layer}.lora_b"] @ self[f"{layer}.lora_a"] if f"{layer}.lora_a" in self else tensor


def centre(weights: Tensors, layers: int) -> None:
    """Moves each block's mean input, where the checkpoint records it, out of the activations and into the biases.

    The function stays the same. But a few of RoBERTa's dimensions have huge means, which would use up int8's range.
    """
    before = "embeddings"
    for at in (f"encoder.layer.{number}" for number in range(layers)):
        attention = [f"{at}.attention.self.{part}" for part in ("query", "key", "value")]
        for readers, output in ((attention, f"{at}.attention.output"), ([f"{at}.intermediate.dense"], f"{at}.output")):
            if (mean := weights.get(f"{before}.LayerNorm.mean")) is not None:
                shifts = {f"{name}.bias": weights[f"{name}.weight"] @ mean for name in readers}
                shifts |= {
                    f"{before}.LayerNorm.bias": -mean,
                    f"{output}.dense.bias": mean,
                }  # The residual gets it back.
                weights |= {name: weights[name] + shift for name, shift in shifts.items()}
            before = output


def _plain_name(name: str) -> str:
    name = re.sub(r"^(roberta|bert)\.", "", name)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _quantize(spec: Any) -> None:
    spec.validate()
    spec.optimize(quantization="int8")


def _encoder_spec(config: dict[str, Any], weights: Tensors) -> Any:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])
        _quantize(spec)

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    _quantize(encoder.embeddings[0])
    # RoBERTa numbers positions from after its padding id. Every token has type 0, in training too, so that
    # embedding folds into the positions.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][first:] + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    return specs.TransformerEncoderModelSpec(encoder)


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except (PrismError, OSError) as error:
        sys.exit(str(error))
