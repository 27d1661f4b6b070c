"""Finds groups of similar articles that both sides cover."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_models.runtime.embedder import unit

SAME_CLUSTER = 0.85
"""Two clusters whose centres are this close, by cosine, are one story found twice."""


@dataclass(frozen=True)
class Cluster:
    members: np.ndarray
    """Indexes of its articles, the most central first."""
    centre: np.ndarray
    dispersion: float
    """The variance of its articles' leans."""


def kmeans(vectors: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Each vector's cluster."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Reprints can leave a cluster empty.
        return KMeans(k, random_state=seed).fit_predict(vectors)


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
