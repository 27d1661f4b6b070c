"""Finds groups of similar articles that both sides cover."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_models.runtime.embedder import unit

SAME_CLUSTER = 0.85
"""Two clusters whose centres are this close, by cosine, are one story found twice."""
_ITERATIONS = 40


@dataclass(frozen=True)
class Cluster:
    members: np.ndarray
    """Indexes of its articles, the most central first."""
    centre: np.ndarray
    dispersion: float
    """The variance of its articles' leans."""


def kmeans(vectors: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Spherical k-means with k-means++ seeding. Returns each vector's cluster."""
    rng = np.random.default_rng(seed)
    centres = np.empty((k, vectors.shape[1]), vectors.dtype)
    distance = np.full(len(vectors), 2.0)
    for number in range(k):
        centres[number] = vectors[rng.choice(len(vectors), p=distance / distance.sum())]
        distance = np.minimum(distance, np.maximum(1 - vectors @ centres[number], 1e-9))
    for _ in range(_ITERATIONS):
        labels = (vectors @ centres.T).argmax(axis=1)
        for number in np.unique(labels):
            centres[number] = unit(vectors[labels == number].sum(axis=0))
    return labels


def contested_clusters(
    vectors: np.ndarray, leans: np.ndarray, grains: Sequence[int], min_size: int, min_dispersion: float, seed: int
) -> list[Cluster]:
    """Clusters at each k in `grains`, coarsest first, less the small, the one-sided and the repeated."""
    kept: list[Cluster] = []
    for k in sorted(grains):
        labels = kmeans(vectors, k, seed)
        for members in sorted((np.flatnonzero(labels == number) for number in range(k)), key=len, reverse=True):
            if len(members) < min_size or not leans[members].min() < 0 < leans[members].max():
                continue
            centre, dispersion = unit(vectors[members].sum(axis=0)), float(leans[members].var())
            if dispersion > min_dispersion and all(centre @ other.centre < SAME_CLUSTER for other in kept):
                kept.append(Cluster(members[np.argsort(-vectors[members] @ centre)], centre, dispersion))
    return kept
