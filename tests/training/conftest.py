import shutil

import pytest
import torch
import transformers

from prism_models.runtime.checkpoint import SHIPPED, Manifest
from prism_models.runtime.hub import fetch


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """A real RoBERTa with the real tokenizer, small enough to train in a moment."""
    folder = tmp_path_factory.mktemp("tiny-roberta")
    config = transformers.RobertaConfig(
        vocab_size=50265,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=514,
    )
    torch.manual_seed(0)
    transformers.RobertaModel(config).save_pretrained(folder)
    shutil.copyfile(fetch(Manifest.load(SHIPPED / "prism").base)["tokenizer.json"], folder / "tokenizer.json")
    return folder
