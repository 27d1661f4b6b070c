"""One contender, in a process of its own: reads texts as JSON, and prints its times, probabilities and peak memory.

The peers differ from HierBias only in what runs the encoder. They are spared the word head, which we do run.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from prism_models.hierbias.leaders import hide_leaders

from prism_models.hierbias.aggregator import in_context
from prism_models.runtime.checkpoint import HEADS, SHIPPED, Manifest, read_tensors
from prism_models.runtime.encoder import cores, load_tokenizer
from prism_models.runtime.layers import linear, sigmoid
from prism_models.runtime.wording import sentence_pieces
from prism_train.bench.articles import sentences_of
from prism_train.bench.processes import peak_megabytes

CHECKPOINT = SHIPPED / "hierbias"
ONNX_FILE = "int8.onnx"
PEER_BATCH_TOKENS = 512

Score = Callable[[str], list[float]]
"""From an article to each sentence's probability of bias."""
Encode = Callable[[list[list[int]]], np.ndarray]
"""From token ids to each sequence's first state."""


def pipeline(folder: Path) -> Score:
    import torch
    import transformers

    torch.set_num_threads(cores())
    extract = transformers.pipeline("feature-extraction", str(folder), device="cpu", dtype=torch.float32)
    decode = load_tokenizer(folder / "tokenizer.json").decode

    def encode(sequences: list[list[int]]) -> np.ndarray:
        return np.stack([states[0, 0] for states in extract([*map(decode, sequences)], return_tensors=True)])

    return with_heads(folder, encode)


def torch_fp32(folder: Path) -> Score:
    import torch
    import transformers

    torch.set_num_threads(cores())
    model = transformers.AutoModel.from_pretrained(folder, add_pooling_layer=False, dtype=torch.float32).eval()

    @torch.inference_mode()
    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return model(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask)).last_hidden_state.numpy()

    return with_heads(folder, _length_sorted(folder, forward))


def onnx_int8(folder: Path) -> Score:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    session = onnxruntime.InferenceSession(folder / ONNX_FILE, options, providers=["CPUExecutionProvider"])
    return with_heads(
        folder, _length_sorted(folder, lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0])
    )


def ours(_folder: Path) -> Score:
    from prism_models.hierbias.model import HierBias
    from prism_models.runtime.store import model_folder

    model = HierBias(model_folder("hierbias"))
    return lambda text: [bias.probability for bias in model.score(sentences_of(text))]


def whole(_folder: Path) -> Score:
    from prism_local import Analyzer

    analyzer = Analyzer(device="cpu")
    return lambda text: [sentence.bias for sentence in analyzer.analyze(text).sentences]


CONTENDERS = {
    "`transformers` pipeline": pipeline,
    "Length-sorted torch fp32": torch_fp32,
    "ONNX Runtime int8": onnx_int8,
    "prism-local, sentence pass": ours,
    "prism-local, whole analysis": whole,
}


def _length_sorted_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > PEER_BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _length_sorted(folder: Path, forward: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Encode:
    pad = json.loads((folder / "config.json").read_bytes())["pad_token_id"]

    def encode(sequences: list[list[int]]) -> np.ndarray:
        first: dict[int, np.ndarray] = {}
        for batch in _length_sorted_batches([len(ids) for ids in sequences]):
            width = max(len(sequences[index]) for index in batch)
            ids = np.array([sequences[index] + [pad] * (width - len(sequences[index])) for index in batch], np.int64)
            first.update(zip(batch, forward(ids, (ids != pad).astype(np.int64))[:, 0].copy(), strict=True))
        return np.stack([first[index] for index in range(len(sequences))])

    return encode


def with_heads(folder: Path, encode: Encode) -> Score:
    tokenizer, heads = load_tokenizer(folder / "tokenizer.json"), read_tensors(CHECKPOINT / HEADS)
    slope, intercept = Manifest.load(CHECKPOINT).settings["in_article"]

    def score(text: str) -> list[float]:
        pieces = [sentence_pieces(tokenizer, hide_leaders(sentence)) for sentence in sentences_of(text)]
        vectors = encode([piece.ids for sentence in pieces for piece in sentence])
        logits = linear(heads, "binary", in_context(heads, vectors))[:, 0]
        starts = np.cumsum([0, *map(len, pieces[:-1])])
        return sigmoid(slope * np.maximum.reduceat(logits, starts) + intercept).tolist()

    return score


def main(name: str, folder: Path) -> None:
    warm_up, *texts = json.load(sys.stdin)
    score = CONTENDERS[name](folder)
    score(warm_up)
    seconds, probabilities = [], []
    for text in texts:
        start = time.perf_counter()
        probabilities += score(text)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": seconds, "probabilities": probabilities, "megabytes": peak_megabytes(os.getpid())}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
