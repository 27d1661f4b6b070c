import numpy as np
import torch
from safetensors.torch import save_file

from prism_models.runtime.checkpoint import TensorFile, read_tensors
from prism_models.runtime.convert import Merged


def test_a_tensor_read_alone_is_the_one_that_the_library_reads(tmp_path):
    values = torch.arange(6).reshape(2, 3)
    kinds = (torch.float32, torch.float16, torch.bfloat16, torch.int8)
    save_file({str(kind): values.to(kind) for kind in kinds}, tmp_path / "file", {"format": "pt"})
    file, whole = TensorFile(tmp_path / "file"), read_tensors(tmp_path / "file")
    assert sorted(file.names) == sorted(whole) and len(whole) == len(kinds)
    for name in file.names:
        assert file.read(name).tolist() == values.tolist() and file.read(name).dtype == whole[name].dtype


def test_an_adapter_is_added_to_its_weight_alone_and_a_whole_tensor_replaces_the_bases(tmp_path):
    base = {"roberta.a.weight": torch.eye(2), "roberta.a.bias": torch.ones(2), "roberta.b.weight": torch.eye(2)}
    save_file(base, tmp_path / "file")
    changes = {"a.lora_a": np.ones((1, 2)), "a.lora_b": np.ones((2, 1)), "b.weight": np.zeros((2, 2))}
    merged = Merged(tmp_path / "file", changes)
    found = [merged[name].tolist() for name in ("a.weight", "a.bias", "b.weight")]
    assert found == [[[2, 1], [1, 2]], [1, 1], [[0, 0], [0, 0]]]
