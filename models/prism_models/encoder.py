"""Runs a built transformer encoder on CTranslate2 in int8, in length-sorted batches."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from prism_models.checkpoint import Manifest

BATCH_TOKENS = {"cpu": 512, "cuda": 16384}
"""Padded tokens in a batch. On a CPU, larger batches add padding and no speed."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<s>" in an article is text, not a separator.
    return tokenizer


def length_sorted_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class Encoder:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.manifest = Manifest.load(folder)
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        self._device = device
        self._model = ctranslate2.Encoder(str(folder), device, compute_type="int8_float32", intra_threads=cores())
        list(self.states([self.tokenizer.encode("A trial run.").ids]))

    def states(self, sequences: Sequence[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
        """Yields each sequence's index and last hidden states (tokens, width), shortest first."""
        for batch in length_sorted_batches([len(ids) for ids in sequences], BATCH_TOKENS[self._device]):
            output = self._model.forward_batch([sequences[index] for index in batch]).last_hidden_state
            if self._device != "cpu":
                output = output.to_device(ctranslate2.Device.cpu)
            for index, states in zip(batch, np.array(output), strict=True):
                yield index, states[: len(sequences[index])]
