"""Runs a built transformer encoder on CTranslate2 in int8, in batches of one width."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from prism_models.runtime.checkpoint import Manifest

BATCH_TOKENS = {"cpu": 384, "cuda": 16384}
"""Padded tokens in a batch. On a CPU, larger batches add no speed, and are harder to share out evenly."""
WIDTH_STEP = 16
"""A sequence's own length sets its padding. Padding changes the order of attention's sums, and int8 magnifies that
rounding, so a score would otherwise depend on what else was in the batch, and so on what was cached."""
MAX_REPLICAS = 4
"""Replicas share the weights, and each takes whole batches. That beats threads within a batch, which wait for each
other at every layer; but an article has too few batches to keep more replicas busy."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<s>" in an article is text, not a separator.
    return tokenizer


def padded(length: int) -> int:
    return -(-length // WIDTH_STEP) * WIDTH_STEP


def equal_width_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Batches of indexes, the widest first, so that the small ones even out the replicas' work at the end."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    for width, group in groupby(order, lambda index: padded(lengths[index])):
        members = list(group)
        count = -(-len(members) // max(1, budget // width))
        yield from (members[start::count] for start in range(count))


class Encoder:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.manifest = Manifest.load(folder)
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        self._device = device
        self._replicas = min(cores(), MAX_REPLICAS) if device == "cpu" else 1
        threads = {"inter_threads": self._replicas, "intra_threads": cores() // self._replicas}
        self._model = ctranslate2.Encoder(str(folder), device, compute_type="int8_float32", **threads)
        list(self.states([self.tokenizer.encode("A trial run.").ids]))

    def states(self, sequences: Sequence[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
        """Yields each sequence's index and last hidden states (tokens, width), in no particular order."""
        batches = [*equal_width_batches([len(ids) for ids in sequences], BATCH_TOKENS[self._device])]
        # A pool for each call, so that a huge text queues no more batches ahead of another's than there are replicas.
        with ThreadPoolExecutor(self._replicas) as pool:
            inputs = ([sequences[index] for index in batch] for batch in batches)
            for batch, output in zip(batches, pool.map(self._forward, inputs), strict=True):
                for index, states in zip(batch, output, strict=True):
                    yield index, states[: len(sequences[index])]

    def _forward(self, batch: list[list[int]]) -> np.ndarray:
        width = padded(len(batch[0]))
        ids = np.array([sequence + [0] * (width - len(sequence)) for sequence in batch], np.int32)
        lengths = np.array([len(sequence) for sequence in batch], np.int32)
        output = self._model.forward_batch(*map(ctranslate2.StorageView.from_array, (ids, lengths))).last_hidden_state
        return np.array(output if self._device == "cpu" else output.to_device(ctranslate2.Device.cpu))
