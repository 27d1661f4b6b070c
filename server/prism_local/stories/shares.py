"""A group's share of something that is counted text by text, with its interval."""

from collections.abc import Sequence
from math import sqrt

from prism_local.stories.report import Share

MIN_TEXTS = 5
Z = 1.96


def pooled_share(counts: Sequence[tuple[int, int]]) -> Share:
    """From each text's count and total. Wilson's interval, widened by the design effect: texts differ."""
    counts = [(count, of) for count, of in counts if of]
    hits, total, texts = sum(count for count, _ in counts), sum(of for _, of in counts), len(counts)
    if texts < MIN_TEXTS:
        return Share(hits, total, None)
    p = hits / total
    variance = texts / (texts - 1) * sum((count - p * of) ** 2 for count, of in counts) / total**2
    n = min(total, p * (1 - p) / variance) if variance else total
    middle, reach = p + Z**2 / (2 * n), Z * sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    low, high = ((middle + sign * reach) / (1 + Z**2 / n) for sign in (-1, 1))
    return Share(hits, total, (round(max(0.0, low), 4), round(min(1.0, high), 4)))
