"""Converts a SmolLM2 model from safetensors to a 4-bit GGUF file, for where no GGUF can be downloaded."""

import json
from contextlib import closing
from pathlib import Path

import gguf
import numpy as np

from prism_models.errors import ModelError
from prism_models.runtime.checkpoint import read_tensors
from prism_models.runtime.files import replacing

SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def convert_to_gguf(source: Path, out: Path) -> None:
    config, tokenizer, chat = (json.loads((source / name).read_bytes()) for name in SOURCE_FILES[:3])
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    if config["model_type"] != "llama" or splitters != ["Digits", "ByteLevel"] or "chat_template" not in chat:
        raise ModelError("Only SmolLM2 Instruct models can be converted here. Pass a GGUF file or repository instead.")
    writer = gguf.GGUFWriter(None, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in sorted(read_tensors(source / "model.safetensors").items()):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = _interleave(tensor, config["num_attention_heads" if "q_proj" in name else "num_key_value_heads"])
        kind = gguf.GGMLQuantizationType["F32" if tensor.ndim == 1 else "Q8_0" if "embed" in name else "Q4_0"]
        target = names.get_name(name, try_suffixes=(".weight",)) or name
        writer.add_tensor(target, gguf.quantize(tensor, kind), raw_dtype=kind)
    with replacing(out) as draft, closing(writer):
        writer.write_header_to_file(draft)
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _interleave(weight: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates a head's first half against its second; llama.cpp rotates neighbouring rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
