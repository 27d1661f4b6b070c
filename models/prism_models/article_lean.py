"""A linear model of which side's outlets an article's wording resembles. It never names a side on a topic."""

import re
import zlib

import numpy as np

from prism_models.checkpoint import Tensors
from prism_models.wording import plain

BUCKETS = 2**19
WEIGHTS, IDF = "lean.weights", "lean.idf"
_HOUSE_STYLE = re.compile(r"\b(?:mrs?|ms|dr|sen|rep|gov|president|barack|donald|per ?cent|us|u\.s|[b-hj-z](?<!'.))\b")
"""Whether a paper writes "Mr. Obama" or "President Barack Obama" identifies the paper, and says nothing of politics."""


def term_counts(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The buckets of the text's words and word pairs, and one plus the logarithm of each one's count."""
    words = re.findall(r"[a-z]+(?:'[a-z]+)?", _HOUSE_STYLE.sub("", plain(text).lower()))
    terms = words + [f"{first} {second}" for first, second in zip(words, words[1:], strict=False)]
    hashes = np.array([zlib.crc32(term.encode()) % BUCKETS for term in terms], np.int32)
    buckets, counts = np.unique(hashes, return_counts=True)
    return buckets, 1 + np.log(counts)


def wording_lean(heads: Tensors, text: str) -> float:
    """A logit, positive for the right. Zero for a model that was trained without this part."""
    if WEIGHTS not in heads:
        return 0.0
    buckets, counts = term_counts(text)
    values = counts * heads[IDF][buckets]
    return float((values * heads[WEIGHTS][buckets]).sum() / max(np.sqrt((values**2).sum()), 1e-9))
