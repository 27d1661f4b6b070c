"""HierBias's context aggregator: a small transformer over sentence vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.layers import layer_norm, linear, softmax

LAYERS, HEADS, WIDTH, PLACES = 2, 8, 256, 3
CONTEXT = 16
"""Sentences in a window. Training never sees more, and windows keep the cost linear in an article's length."""


def positions(count: int) -> np.ndarray:
    """Sinusoidal encodings (count, WIDTH)."""
    angles = np.arange(count)[:, None] / 10000 ** (np.arange(0, WIDTH, 2) / WIDTH)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(count, WIDTH).astype(np.float32)


def places(numbers: Sequence[int], opens_paragraph: Sequence[bool]) -> np.ndarray:
    """(sentences, PLACES): where each sentence stands in its article. The headline is number 0."""
    number = np.array(numbers)
    return np.stack([number == 0, np.log1p(np.minimum(number, 60)) / 2, opens_paragraph], axis=1).astype(np.float32)


def windows(count: int, context: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping windows over `count` sentences: what each one reads, and the end of that, which it answers for.

    They look back, so that the first screen's marks wait for few of the sentences below it.
    """
    first, step = 0, max(1, context // 4)
    while first < count:
        stop = min(count, max(first + step, context // 2))
        start = max(0, stop - context)
        yield slice(start, stop), slice(first - start, None)
        first = stop


def needed(count: int, answered: int, context: int = CONTEXT) -> int:
    """How many of `count` sentences are read for the first `answered` of them."""
    return next(read.stop for read, _ in windows(count, context) if read.stop >= answered)


def from_context(
    weights: Tensors, vectors: np.ndarray, where: np.ndarray, count: int, context: int = CONTEXT
) -> np.ndarray:
    """What its neighbours add to each sentence's vector (sentences, width). `where` is from `places`.

    Given only the first vectors of an article of `count` sentences, it answers for those whose windows they fill.
    """
    narrow = linear(weights, "narrow", vectors) + linear(weights, "place", where)
    filled = (window for window in windows(count, context) if window[0].stop <= len(vectors))
    return linear(weights, "widen", np.concatenate([_transform(weights, narrow[read])[own] for read, own in filled]))


def _transform(weights: Tensors, x: np.ndarray) -> np.ndarray:
    x = x + positions(len(x))
    for number in range(LAYERS):
        at = f"layers.{number}"
        mixed = linear(weights, f"{at}.qkv", layer_norm(weights, f"{at}.norm1", x))
        query, key, value = mixed.reshape(len(x), 3, HEADS, -1).transpose(1, 2, 0, 3)  # (heads, sentences, 32)
        attention = softmax(query @ key.swapaxes(1, 2) / (WIDTH // HEADS) ** 0.5)
        x = x + linear(weights, f"{at}.out", (attention @ value).swapaxes(0, 1).reshape(len(x), WIDTH))
        hidden = np.maximum(linear(weights, f"{at}.up", layer_norm(weights, f"{at}.norm2", x)), 0)
        x = x + linear(weights, f"{at}.down", hidden)
    return x
