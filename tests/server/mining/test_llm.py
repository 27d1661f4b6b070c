"""Getting the LLM from a stand-in hub, and loading it."""

import os
from functools import partial

import gguf
import pytest
from huggingface_hub import constants

from prism_local.mining import writer
from prism_local.mining.llm_files import find_gguf
from prism_local.mining.writer import TopicWriter
from prism_models.errors import ModelError
from support.hub import CHUNK_BYTES, interrupted, running_hub

SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def whole():
    return find_gguf(SMALL_LLM)


@pytest.fixture
def hub(whole, tmp_path, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(tmp_path / "cache"))
    with running_hub(tmp_path / "hub") as hub:
        yield hub


def split(whole, folder):
    reader, parts = gguf.GGUFReader(whole), gguf.GGUFWriter(folder / "m-Q4_K_M.gguf", "llama", split_max_tensors=100)
    for name, field in reader.fields.items():
        if not name.startswith("GGUF.") and name != "general.architecture":
            parts.add_key_value(name, field.contents(), field.types[0], field.types[-1])
    for tensor in reader.tensors:
        parts.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    parts.write_header_to_file()
    parts.write_kv_data_to_file()
    parts.write_tensors_to_file()
    parts.close()
    return sorted(folder.glob("*.gguf"))


def test_a_model_in_parts_loads_from_the_hub_and_from_any_part_on_disk(hub, whole, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1 << 22)
    first, second, third = parts = split(whole, tmp_path)
    hub.repositories["a/b"] = {"m-Q2_K.gguf": b"other", **{f"q4/{part.name}": part.read_bytes() for part in parts}}
    for llm in ("a/b", f"a/b:q4/{second.name}"):
        TopicWriter(find_gguf(llm), tmp_path / "answers.jsonl", 0)
        hub.downloads.clear()
        assert find_gguf(llm).name.endswith("-00001-of-00003.gguf") and not hub.downloads
    assert find_gguf(str(second)) == first
    third.unlink()
    with pytest.raises(ModelError, match=f"one of 3 parts, and .*{third.name} is missing"):
        find_gguf(str(first))


def test_an_interrupted_download_goes_on_where_it_stopped(hub):
    data = os.urandom(10 * CHUNK_BYTES)
    hub.repositories["a/b"] = {"m.gguf": data}
    with interrupted(after=4 * CHUNK_BYTES):
        find_gguf("a/b")
    assert find_gguf("a/b").read_bytes() == data
    assert hub.downloads == [("m.gguf", 0), ("m.gguf", 4 * CHUNK_BYTES)]


def test_a_file_that_changed_meanwhile_is_never_pieced_together(hub):
    hub.repositories["a/b"] = {"m.gguf": os.urandom(10 * CHUNK_BYTES)}
    with interrupted(after=CHUNK_BYTES):
        find_gguf("a/b")
    hub.repositories["a/b"]["m.gguf"] = data = os.urandom(10 * CHUNK_BYTES)
    with pytest.raises(ModelError, match="wrong hash"):
        find_gguf("a/b")
    assert find_gguf("a/b").read_bytes() == data


@pytest.mark.parametrize(
    ("device", "has_gpu", "fits", "layers"),
    [
        ("auto", True, True, [-1]),
        ("auto", True, False, [-1, 0]),
        ("auto", False, True, [0]),
        ("cpu", True, True, [0]),
        ("cuda", True, True, [-1]),
        ("cuda", True, False, "cannot load .* on the GPU"),
        ("cuda", False, True, "has no GPU"),
    ],
)
def test_every_layer_goes_to_a_gpu_that_can_take_it(tmp_path, monkeypatch, device, has_gpu, fits, layers):
    def load(path, n_gpu_layers, **options):
        asked.append(n_gpu_layers)
        if n_gpu_layers and not fits:
            raise ValueError("Failed to load model from file")

    asked, start = [], partial(TopicWriter, tmp_path / "m.gguf", tmp_path / "answers.jsonl", 0, device)
    monkeypatch.setattr(writer, "Llama", load)
    monkeypatch.setattr(writer, "llama_supports_gpu_offload", lambda: has_gpu)
    if isinstance(layers, str):
        with pytest.raises(ModelError, match=layers):
            start()
    else:
        start()
        assert asked == layers
