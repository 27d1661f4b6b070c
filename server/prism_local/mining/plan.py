"""Chooses from the corpus whatever the user did not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

MIN_ARTICLES = 40
DISPERSION_SHARE = 0.6
"""Of the whole corpus's variance, so that it suits any scale and any mix of leans. The default pack's was 0.6 too."""
ARTICLES_PER_TOPIC = 100
"""An answer of the LLM costs as much as embedding several hundred articles, so this sets the length of a run."""
MIN_LIMIT = 30


@dataclass(frozen=True)
class Plan:
    grains: Sequence[int]
    """Each k for k-means."""
    min_size: int
    min_dispersion: float
    limit: int | None
    """How many clusters the LLM describes; None for all."""

    def __str__(self) -> str:
        grains = " and ".join(map(str, self.grains))
        return f"k = {grains}; clusters of {self.min_size} or more articles, dispersion over {self.min_dispersion:.2f}"


def fewest_articles(grains: Sequence[int], min_size: int | None) -> int:
    return max(min_size or 0, *grains, 2) if grains or min_size else MIN_ARTICLES


def make_plan(
    leans: np.ndarray, grains: Sequence[int], min_size: int | None, min_dispersion: float | None, limit: int | None
) -> Plan:
    """A user who sets k wants every cluster of it, unless they set a limit too."""
    count = len(leans)
    if not grains:
        # A larger corpus has both more stories and more articles on each, until 60 articles tell a story well enough.
        fine = max(round(1.2 * math.sqrt(count)), count // 60)
        grains, limit = [max(2, fine // 5), fine], limit or max(MIN_LIMIT, count // ARTICLES_PER_TOPIC)
    if min_dispersion is None:
        min_dispersion = DISPERSION_SHARE * float(leans.var())
    return Plan(grains, min_size or min(20, max(5, count // max(grains) // 2)), min_dispersion, limit)
