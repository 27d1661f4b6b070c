"""Runs a built transformer encoder on CTranslate2 in int8, in batches of one width."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from weakref import WeakSet

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from prism_models.errors import ModelGoneError
from prism_models.runtime.checkpoint import Manifest
from prism_models.runtime.checksums import is_intact
from prism_models.runtime.files import file_hash
from prism_models.runtime.heap import release_freed

BATCH_TOKENS = {"cpu": 384, "cuda": 16384}
"""Padded tokens in a batch. On a CPU, larger batches add no speed, and are harder to share out evenly."""
WIDTH_STEP = 16
"""A sequence's own length sets its padding. Padding changes the order of attention's sums, and int8 magnifies that
rounding, so a score would otherwise depend on what else was in the batch, and so on what was cached."""
MAX_REPLICAS = 4
"""Replicas share the weights, and each takes whole batches. That beats threads within a batch, which wait for each
other at every layer; but an article has too few batches to keep more replicas busy."""

_every: "WeakSet[Encoder]" = WeakSet()
_every_lock = threading.Lock()
_tokenizers: dict[str, Tokenizer] = {}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<s>" in an article is text, not a separator.
    return tokenizer


def _shared_tokenizer(path: Path) -> Tokenizer:
    """RoBERTas have the same one, which takes 20 MB and longer to load than a small model does."""
    digest = file_hash(path)
    if digest not in _tokenizers:
        _tokenizers[digest] = load_tokenizer(path)
    return _tokenizers[digest]


def padded(length: int) -> int:
    return -(-length // WIDTH_STEP) * WIDTH_STEP


def equal_width_batches(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Batches of indexes, the largest first, so that the small ones even out the replicas' work at the end."""
    order, batches = sorted(range(len(lengths)), key=lambda index: -lengths[index]), []
    for width, group in groupby(order, lambda index: padded(lengths[index])):
        members = list(group)
        count = -(-len(members) // max(1, budget // width))
        batches += [members[start::count] for start in range(count)]
    return sorted(batches, key=lambda batch: -sum(lengths[index] for index in batch))


def unload_idle(seconds: float) -> None:
    """Gives back the memory of each encoder of this process that has lain unused so long. Its next use loads it."""
    with _every_lock:
        encoders = list(_every)
    if sum(encoder.unload_if_idle(seconds) for encoder in encoders):
        release_freed()


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.manifest = Manifest.load(folder)
        self.tokenizer = _shared_tokenizer(folder / "tokenizer.json")
        self._folder, self._device = folder.absolute(), device
        self._replicas = min(cores(), MAX_REPLICAS) if device == "cpu" else 1
        self._model: ctranslate2.Encoder | None = self._load()
        self._last_use, self._lock = time.monotonic(), threading.Lock()
        with _every_lock:
            _every.add(self)
        if device != "cpu":  # See `load_on_device`.
            list(self.states([self.tokenizer.encode("A trial run.").ids]))

    def unload_if_idle(self, seconds: float) -> bool:
        """Drops the model, which a batch that is running keeps alive. CTranslate2's `unload_model` may do nothing."""
        with self._lock:
            if self._model is None or time.monotonic() - self._last_use < seconds:
                return False
            self._model = None
            return True

    def states(self, sequences: Sequence[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
        """Yields each sequence's index and last hidden states (tokens, width), in no particular order."""
        lengths, budget = [len(ids) for ids in sequences], BATCH_TOKENS[self._device]
        if self._replicas > 1:  # Even a few sequences make work for each.
            budget = min(budget, sum(map(padded, lengths)) // (self._replicas + 1))
        batches = equal_width_batches(lengths, budget)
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
        inputs = map(ctranslate2.StorageView.from_array, (ids, lengths))
        output = self._loaded().forward_batch(*inputs).last_hidden_state
        return np.array(output if self._device == "cpu" else output.to_device(ctranslate2.Device.cpu))

    def _loaded(self) -> ctranslate2.Encoder:
        with self._lock:
            if self._model is None:
                # Other weights would not fit the heads, the version or the remembered results.
                if not is_intact(self._folder) or Manifest.load(self._folder) != self.manifest:
                    raise ModelGoneError(f"{self._folder} was deleted or changed while it was in use.")
                self._model = self._load()
            self._last_use = time.monotonic()
            return self._model

    def _load(self) -> ctranslate2.Encoder:
        threads = {"inter_threads": self._replicas, "intra_threads": max(1, cores() // self._replicas)}
        return ctranslate2.Encoder(str(self._folder), self._device, compute_type="int8_float32", **threads)
