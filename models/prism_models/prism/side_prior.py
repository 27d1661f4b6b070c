"""A shallow model of which side a passage or an indicator argues for, from its wording and its semantic vector.

An encoder needs far more training than a CPU allows to learn each side's vocabulary on every issue. This kernel model
learns it in a minute, and the cross-encoder adds it to its own reading.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prism_models.errors import ModelError
from prism_models.prism.terms import weighted_terms
from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.embedder import Embedder, unit
from prism_models.runtime.wording import plain

IDF, WEIGHTS, EXAMPLES, DUALS = "side.idf", "side.weights", "side.examples", "side.duals"
BUCKETS, OWNERS, VALUES = "side.terms.buckets", "side.terms.examples", "side.terms.values"
"""The terms of the model-written examples, sorted by bucket. Of real passages, only the semantic vector is kept."""
STEM = 5
DEGREE = 3
PRODUCT = 3.0
"""The kernel is terms + meaning ** DEGREE + PRODUCT * terms * meaning: what "cut" says depends on the subject."""
NEIGHBOURS = 20


class Prior(NamedTuple):
    logit: float
    """Positive for the right."""
    familiarity: float
    """The mean cosine to the nearest training examples. Far from them, the logit means little."""


class SidePrior:
    def __init__(self, heads: Tensors, embedder: Embedder) -> None:
        if DUALS in heads and BUCKETS not in heads:
            raise ModelError("The prism model's side prior has an older form. Run `prism-train prism` again.")
        self._heads, self._embedder = heads, embedder
        self._examples = unit(heads.pop(EXAMPLES).astype(np.float32)) if EXAMPLES in heads else None

    def read(self, texts: Sequence[str]) -> list[Prior]:
        """Zeros for a model of the paper's recipe, which has no prior."""
        if self._examples is None:
            return [Prior(0.0, 0.0)] * len(texts)
        cosines = np.vecdot(self._examples[:, None], self._embedder.embed([plain(text) for text in texts])).T
        return [self._prior(text, meaning) for text, meaning in zip(texts, cosines, strict=True)]

    def _prior(self, text: str, meaning: np.ndarray) -> Prior:
        heads = self._heads
        buckets, values = weighted_terms(text, heads[IDF], STEM)
        terms = np.zeros(len(meaning), np.float32)
        for start, end, value in zip(*np.searchsorted(heads[BUCKETS], [buckets, buckets + 1]), values, strict=True):
            terms[heads[OWNERS][start:end]] += value * heads[VALUES][start:end]
        kernel = meaning * (meaning ** (DEGREE - 1) + PRODUCT * terms)
        logit = (kernel * heads[DUALS]).sum() + (values * heads[WEIGHTS][buckets]).sum()
        return Prior(float(logit), float(np.partition(meaning, -NEIGHBOURS)[-NEIGHBOURS:].mean()))
