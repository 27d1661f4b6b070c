"""Semantic vectors for topic retrieval and mining."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prism_models.runtime.encoder import Encoder


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Embedder:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._encoder = Encoder(folder, device)
        self.name = self._encoder.manifest.base.name
        self.version = self._encoder.manifest.version

    def embed(self, texts: Sequence[str], max_tokens: int = 256) -> np.ndarray:
        """Unit vectors (texts, width): the mean state of each text's first `max_tokens` tokens."""
        encodings = self._encoder.tokenizer.encode_batch(list(texts))
        sequences = [encoding.ids[:-1][: max_tokens - 1] + encoding.ids[-1:] for encoding in encodings]
        means = {index: states.mean(axis=0) for index, states in self._encoder.states(sequences)}
        return unit(np.stack([means[index] for index in range(len(texts))]))
