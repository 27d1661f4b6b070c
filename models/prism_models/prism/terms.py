"""Linear models over a text's hashed words and word pairs."""

import re
import zlib

import numpy as np

from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.wording import plain

BUCKETS = 2**19
WORDING = "lean"
"""The model of which side's outlets an article's wording resembles. It informs `summary.lean`, and names no side."""
_HOUSE_STYLE = re.compile(r"\b(?:mrs?|ms|dr|sen|rep|gov|president|barack|donald|per ?cent|us|u\.s|[b-hj-z](?<!'.))\b")
"""Whether a paper writes "Mr. Obama" or "President Barack Obama" identifies the paper, and says nothing of politics."""


def term_counts(text: str, stem: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The buckets of the text's words and word pairs, and one plus the logarithm of each one's count.

    Words are cut to `stem` letters.
    """
    words = re.findall(r"[a-z]+(?:'[a-z]+)?", _HOUSE_STYLE.sub("", plain(text).lower()))
    words = [word[:stem] for word in words]
    terms = words + [f"{first} {second}" for first, second in zip(words, words[1:], strict=False)]
    hashes = np.array([zlib.crc32(term.encode()) % BUCKETS for term in terms], np.int32)
    buckets, counts = np.unique(hashes, return_counts=True)
    return buckets, 1 + np.log(counts)


def weighted_terms(text: str, idf: np.ndarray, stem: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The text's buckets, and its TF-IDF vector over them, of unit length."""
    buckets, counts = term_counts(text, stem)
    values = counts * idf[buckets]
    return buckets, (values / max(np.sqrt((values**2).sum()), 1e-9)).astype(np.float32)


def wording_lean(heads: Tensors, text: str) -> float:
    """Positive for the right."""
    buckets, values = weighted_terms(text, heads[f"{WORDING}.idf"])
    return float((values * heads[f"{WORDING}.weights"][buckets]).sum())
