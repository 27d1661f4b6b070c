"""Tells which of some articles are not of the story that the others tell."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from prism_local.library.leads import embed_leads
from prism_local.library.likeness import Traits, day_of, names_cosine, names_in, time_gap
from prism_models.runtime.embedder import Embedder

NAMES_WEIGHT = 0.45
LINK = 0.5
"""The likeness that links two articles. It is under the library's bar, as somebody has said that they are one story."""


def strays(
    embedder: Embedder, titles: Sequence[str | None], texts: Sequence[str], dates: Sequence[str | None] | None = None
) -> list[int]:
    """The indexes of the articles that are not of the main story. Of two that differ, it is the second."""
    if not texts:
        return []
    articles = list(zip(titles, texts, strict=True))
    days = [day_of(date) for date in dates or [None] * len(texts)]
    traits = [Traits(names_in(*article), day) for article, day in zip(articles, days, strict=True)]
    return unlinked(embed_leads(embedder, articles), traits)


def unlinked(vectors: np.ndarray, traits: Sequence[Traits]) -> list[int]:
    """Those outside the largest group of linked articles, or of equal ones the first."""
    cosines, groups = (vectors @ vectors.T).tolist(), np.arange(len(traits))
    for first, second in combinations(range(len(traits)), 2):
        low, high = sorted((groups[first], groups[second]))
        pair = traits[first], traits[second]
        if low != high and cosines[first][second] + NAMES_WEIGHT * names_cosine(*pair) - time_gap(*pair) >= LINK:
            groups[groups == high] = low
    return np.flatnonzero(groups != np.bincount(groups).argmax()).tolist()
