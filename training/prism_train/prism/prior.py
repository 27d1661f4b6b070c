"""Fits the side prior by kernel ridge regression."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy import linalg
from sklearn.preprocessing import normalize

from prism_models.prism import side_prior as prior
from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.wording import plain
from prism_train.data.stance import SIGNS, Stanced, load_written
from prism_train.prism.wording import count_matrix

RIDGE = 0.5
COMMON = 400
"""Terms of more texts than this are multiplied as a dense matrix, which is many times quicker."""


def fit_prior(
    passages: Sequence[Stanced], vectors: np.ndarray, indicators: dict[str, int], embedder: Embedder
) -> Tensors:
    """`vectors` are the passages', and `indicators` gives the sign of each one's side."""
    sided = [passage.label in SIGNS for passage in passages]
    texts = [*(passage.text for passage in compress(passages, sided)), *indicators]
    own = {passage.text for passage in load_written()} | indicators.keys()
    return _fit(
        texts,
        np.vstack([vectors[sided], embedder.embed([plain(text) for text in indicators])]),
        np.array([*(SIGNS[passage.label] for passage in compress(passages, sided)), *indicators.values()]),
        np.array([text in own for text in texts]),
    )


def _fit(texts: Sequence[str], vectors: np.ndarray, signs: np.ndarray, written: np.ndarray) -> Tensors:
    """`signs` is -1 for the left and 1 for the right, and `written` marks the texts that are the project's own."""
    counts = count_matrix(texts, prior.STEM)
    found_in = counts.getnnz(axis=0)
    idf = np.log(len(texts) / (1 + found_in)) * (found_in > 0)
    terms = normalize(counts.multiply(idf)).astype(np.float32).tocsr()
    common, rare = terms[:, found_in > COMMON].toarray(), terms[:, found_in <= COMMON]
    shared, meaning = (rare @ rare.T).toarray() + common @ common.T, vectors @ vectors.T
    kernel = shared + meaning * (meaning ** (prior.DEGREE - 1) + prior.PRODUCT * shared * np.outer(written, written))
    kernel[np.diag_indices(len(texts))] += RIDGE
    duals = linalg.cho_solve(linalg.cho_factor(kernel.T, overwrite_a=True), signs.astype(np.float32))
    stored = terms.multiply(written[:, None]).tocsc()
    stored.eliminate_zeros()
    return {
        prior.IDF: idf.astype(np.float16),
        prior.WEIGHTS: (terms.T @ duals).astype(np.float16),
        prior.EXAMPLES: np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8),
        prior.DUALS: duals.astype(np.float16),
        prior.BUCKETS: stored.tocoo().col.astype(np.int32),
        prior.OWNERS: stored.indices.astype(np.uint16),
        prior.VALUES: stored.data.astype(np.float16),
    }
