"""A shallow model of which side a passage or an indicator argues for, from its wording and its semantic vector.

A small encoder needs far more training than a CPU allows to learn each side's vocabulary. This model learns it in
seconds, and the cross-encoder is trained on top of it, chiefly to say whether the writer argues at all.
"""

from collections.abc import Sequence

import numpy as np

from prism_models.checkpoint import Tensors
from prism_models.embedder import Embedder
from prism_models.terms import term_logit
from prism_models.wording import plain

TERMS, EXAMPLES, DUALS = "side", "side.examples", "side.duals"
STEM = 5
DEGREE = 3
"""Of the semantic kernel. Not linear, because what a direction says about the side depends on the subject."""


def side_logits(heads: Tensors, embedder: Embedder, texts: Sequence[str]) -> np.ndarray:
    """Positive for the right. Zero for a model of the paper's recipe, which has no prior."""
    if DUALS not in heads:
        return np.zeros(len(texts))
    vectors = embedder.embed([plain(text) for text in texts])
    semantic = (np.einsum("td,ed->te", vectors, heads[EXAMPLES]) ** DEGREE * heads[DUALS]).sum(axis=1)
    return semantic + [term_logit(heads, TERMS, text, STEM) for text in texts]
