"""One peer, in a process of its own: reads articles as JSON, and prints its times and its peak memory.

It splits and tokenizes as we do, and runs the encoder alone. It is spared every head.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from prism_models.runtime.encoder import cores, load_tokenizer
from prism_models.runtime.wording import sentence_pieces
from prism_train.bench.articles import Article, sentences_of
from prism_train.bench.processes import WARM_UP, peak_megabytes

BATCH_TOKENS = 512
PAD = 1

Forward = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From a batch's token ids and mask to its states."""


def torch_fp32(folder: Path) -> Forward:
    import torch
    import transformers

    torch.set_num_threads(cores())
    model = transformers.AutoModel.from_pretrained(folder, add_pooling_layer=False, dtype=torch.float32).eval()

    @torch.inference_mode()
    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return model(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask)).last_hidden_state.numpy()

    return forward


def onnx_int8(graph: Path) -> Forward:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0]


def length_sorted_batches(sequences: Sequence[list[int]]) -> Iterator[np.ndarray]:
    """Padded ids (sequences, tokens)."""
    batches: list[list[list[int]]] = []
    for ids in sorted(sequences, key=len):
        if not batches or (len(batches[-1]) + 1) * len(ids) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(ids)
    for batch in batches:
        yield np.array([ids + [PAD] * (len(batch[-1]) - len(ids)) for ids in batch], np.int64)


def main(runtime: str, folder: Path, graph: Path) -> None:
    forward = torch_fp32(folder) if runtime == "torch" else onnx_int8(graph)
    tokenizer = load_tokenizer(folder / "tokenizer.json")

    def timed(article: Article) -> float:
        start = time.perf_counter()
        sequences = [piece.ids for text in sentences_of(article) for piece in sentence_pieces(tokenizer, text)]
        for ids in length_sorted_batches(sequences):
            forward(ids, (ids != PAD).astype(np.int64))
        return time.perf_counter() - start

    _, *seconds = map(timed, [{"title": "", **WARM_UP}, *json.load(sys.stdin)])
    print(json.dumps({"seconds": seconds, "megabytes": peak_megabytes(os.getpid())}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
