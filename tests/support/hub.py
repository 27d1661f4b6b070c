"""A stand-in for Hugging Face on loopback, and a tiny real model to put on it."""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save
from tokenizers import Tokenizer, models, pre_tokenizers
from werkzeug import Request, Response
from werkzeug.serving import make_server

from prism_models.runtime import progress

COMMIT = "c0" * 20
CHUNK_BYTES = 4096
"""Stands in for the 10 MB that the client reads between two reports of progress."""


class Hub:
    def __init__(self) -> None:
        self.repositories: dict[str, dict[str, bytes]] = {}
        self.downloads: list[tuple[str, int]] = []
        """Each file that was asked for, and from which byte."""
        self.on_request: Callable[[], object] = lambda: None

    def answer(self, request: Request) -> Response:
        self.on_request()
        if request.path.startswith("/api/models/"):
            name = request.path.removeprefix("/api/models/")
            siblings = [{"rfilename": file} for file in self.repositories.get(name, ())]
            return Response(json.dumps({"id": name, "sha": COMMIT, "siblings": siblings}), 200 if siblings else 404)
        name, _, rest = request.path[1:].partition("/resolve/")
        file = rest.partition("/")[2]
        if (data := self.repositories.get(name, {}).get(file)) is None:
            return Response(status=404)
        if request.method == "GET":
            self.downloads.append((file, request.range.ranges[0][0] if request.range else 0))
        response = Response(data, headers={"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha256(data).hexdigest()}"'})
        return response.make_conditional(request, accept_ranges=True, complete_length=len(data))


@contextmanager
def running_hub(cache: Path) -> Iterator[Hub]:
    """Points the hub client, in this process and its children, at a new hub and at `cache`."""
    hub = Hub()
    server = make_server("127.0.0.1", 0, Request.application(hub.answer), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    url = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "ENDPOINT": url,
        "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(cache),
        "HF_HUB_OFFLINE": False,
        "DOWNLOAD_CHUNK_SIZE": CHUNK_BYTES,
    }
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in settings.items():
                patch.setattr(constants, name, value)
            patch.setenv("HF_ENDPOINT", url)
            patch.setenv("HF_HUB_CACHE", str(cache))
            yield hub
    finally:
        server.shutdown()


@contextmanager
def interrupted(after: int) -> Iterator[None]:
    """Presses Ctrl+C when a download passes this many bytes."""

    def publish(now: progress.Progress) -> None:
        if (now.done or 0) > after:
            raise KeyboardInterrupt
        real(now)

    real = progress._publish
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(progress, "_publish", publish)
        yield


def tiny_bert(seed: int, width: int = 32) -> dict[str, bytes]:
    """The files of a base model with one layer of random weights."""
    words = ["[UNK]", "gun", "laws", "pasta"]
    tokenizer = Tokenizer(models.WordLevel({word: id for id, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12, "vocab_size": len(words)}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    tables = {"word": len(words), "position": 64, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, width) for name, rows in tables.items()}
    outputs = ("encoder.layer.0.attention.output", "encoder.layer.0.output")
    linears = [f"encoder.layer.0.attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*linears, "encoder.layer.0.intermediate.dense", *(f"{at}.dense" for at in outputs)):
        shapes |= {f"{name}.weight": (width, width), f"{name}.bias": (width,)}
    for at in ("embeddings", *outputs):
        shapes |= {f"{at}.LayerNorm.weight": (width,), f"{at}.LayerNorm.bias": (width,)}
    random = np.random.default_rng(seed)
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": tokenizer.to_str().encode(),
        "model.safetensors": save({name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}),
    }
