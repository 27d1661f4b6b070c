"""PRISM's topic retrieval (Equation 1), searched exactly."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from prism_models.pack import Pack, Topic
from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.embedder import Embedder, unit
from prism_models.runtime.layers import linear, softmax
from prism_models.runtime.store import pack_vectors_file

LAMBDA = 0.8
CACHE_FORMAT = 2
DEVIATION = 0.1
LIKENESS, FADE = 0.7, 0.03
"""A topic takes the correction of a trained one if their cosine is above about the first, give or take the second."""


class TopicIndex:
    """`targets` are from `topic_vectors`, and `heads` are the PRISM model's.

    Of those, `retrieval.centre`, `.spread` and `.whitening` describe the vectors of news, and `.up` and `.out` correct
    the importance of the `.trained` topics.
    """

    def __init__(self, targets: np.ndarray, heads: Tensors) -> None:
        self._heads = heads
        # Any article is somewhat like a broad topic, and few are like a narrow one. So scaled, they share a threshold.
        about = np.vecdot(targets[0][:, None], heads["retrieval.whitening"])
        deviations = np.sqrt(np.vecdot(about, np.vecdot(about[:, None], heads["retrieval.spread"])))
        self._targets = np.stack([about * DEVIATION / deviations[:, None], targets[1]])
        cosines = np.vecdot(targets[0][:, None], heads["retrieval.trained"])
        self._likeness = softmax(np.pad(cosines - LIKENESS, ((0, 0), (0, 1))) / FADE)[:, :-1]

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        return unit(vectors) - self._heads["retrieval.centre"]

    def equation(self, centred: np.ndarray) -> np.ndarray:
        relevance, divergence = np.vecdot(centred[:, None], self._targets[:, None])
        return LAMBDA * relevance + (1 - LAMBDA) * np.abs(divergence)

    def importance(self, vectors: np.ndarray) -> np.ndarray:
        """(texts, topics): Equation 1, plus what training has shown of each topic or of one like it."""
        centred = self.centred(vectors)
        hidden = np.maximum(linear(self._heads, "retrieval.up", centred), 0)
        return self.equation(centred) + np.vecdot(linear(self._heads, "retrieval.out", hidden)[:, None], self._likeness)


def topic_vectors(topics: Sequence[Topic], embedder: Embedder) -> np.ndarray:
    """(2, topics, width): what each topic is about, and its right indicator less its left."""
    texts = [(t.summary, f"{t.name}. {t.description}" if t.description else t.summary, t.left, t.right) for t in topics]
    summary, described, left, right = (embedder.embed(column) for column in zip(*texts, strict=True))
    return np.stack([unit(summary + described), right - left])


def pack_vectors(pack: Pack, embedder: Embedder) -> np.ndarray:
    """Its `topic_vectors`, which are kept on disk, as they slow the start."""
    stored = pack_vectors_file(
        hashlib.sha256(f"{CACHE_FORMAT} {pack.version} {embedder.version}".encode()).hexdigest()[:16]
    )
    with suppress(Exception), np.load(stored) as archive:  # Missing, or damaged in any way: the zip has checksums.
        return archive["vectors"]
    vectors = topic_vectors(pack.topics, embedder)
    with suppress(OSError):
        stored.touch(0o600)  # A pack that was mined from a library shows what its owner reads about.
        np.savez(stored, vectors=vectors)
    return vectors
