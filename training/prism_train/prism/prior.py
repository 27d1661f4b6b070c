"""Fits the side prior by kernel ridge regression, whose leave-one-out predictions are exact and free."""

import numpy as np
from scipy import linalg
from sklearn.preprocessing import normalize

from prism_models.checkpoint import Tensors
from prism_models.embedder import Embedder
from prism_models.side_prior import DEGREE, DUALS, EXAMPLES, STEM, TERMS
from prism_models.wording import plain
from prism_train.prism.wording import count_matrix

RIDGE = 0.3
SCALE = 6.0
"""From a regression on -1 and 1 to a logit, near what validation texts give. Leave-one-out scores would give far less:
many training passages have a twin of the other side, in nearly the same words."""


def fit_prior(right: dict[str, bool], embedder: Embedder) -> tuple[Tensors, dict[str, float]]:
    """The weights, and each text's logit from a fit without it, for the transformer to train on."""
    texts, targets = list(right), np.where(list(right.values()), 1, -1).astype(np.float32)
    counts, vectors = count_matrix(texts, STEM), embedder.embed([plain(text) for text in texts])
    found_in = counts.getnnz(axis=0)
    idf = np.log(len(texts) / (1 + found_in)) * (found_in > 0)
    terms = normalize(counts.multiply(idf)).astype(np.float32)
    kernel = (terms @ terms.T).toarray() + (vectors @ vectors.T) ** DEGREE
    kernel[np.diag_indices(len(texts))] += RIDGE
    inverse = linalg.inv(kernel, overwrite_a=True)
    duals = SCALE * inverse @ targets
    weights = {f"{TERMS}.idf": idf, f"{TERMS}.weights": terms.T @ duals, EXAMPLES: vectors, DUALS: duals}
    left_out = dict(zip(texts, SCALE * targets - duals / inverse.diagonal(), strict=True))
    return {name: value.astype(np.float16) for name, value in weights.items()}, left_out
