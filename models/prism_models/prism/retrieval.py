"""PRISM's topic retrieval (Equation 1), searched exactly."""

import hashlib
from contextlib import suppress

import numpy as np

from prism_models.pack import Pack
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.store import pack_vectors_file

LAMBDA = 0.8
PROJECTION = "retrieval.projection"
"""Among the PRISM model's heads: a linear map from how people write about an issue to how a pack words it."""


class TopicIndex:
    def __init__(self, pack: Pack, embedder: Embedder, projection: np.ndarray | None = None) -> None:
        self.vectors, left, right = _pack_vectors(pack, embedder)
        self._targets = np.stack([self.vectors, right - left])
        if projection is not None:  # Applied to the topics once, in place of every text.
            self._targets = self._targets @ projection.T

    def importance(self, vectors: np.ndarray) -> np.ndarray:
        """Equation 1 for each text and topic (texts, topics)."""
        relevance, divergence = np.vecdot(vectors[:, None], self._targets[:, None])
        return LAMBDA * relevance + (1 - LAMBDA) * np.abs(divergence)


def _pack_vectors(pack: Pack, embedder: Embedder) -> np.ndarray:
    """(3, topics, width): each topic's summary, left and right indicator. Kept on disk, as they slow the start."""
    key = hashlib.sha256(f"{pack.version} {embedder.version}".encode()).hexdigest()[:16]
    stored = pack_vectors_file(key)
    with suppress(Exception), np.load(stored) as archive:  # Missing, or damaged in any way: the zip has checksums.
        return archive["vectors"]
    texts = [(topic.summary, topic.left, topic.right) for topic in pack.topics]
    vectors = np.stack([embedder.embed(column) for column in zip(*texts, strict=True)])
    with suppress(OSError):
        stored.touch(0o600)  # A pack that was mined from a library shows what its owner reads about.
        np.savez(stored, vectors=vectors)
    return vectors
