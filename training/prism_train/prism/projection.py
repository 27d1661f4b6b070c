"""Fits the map that moves a passage's vector toward the vector of the issue that it is about."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from prism_models.prism.retrieval import PROJECTION
from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.embedder import Embedder, unit
from prism_train.data.stance import NO_ISSUE, Stanced, load_indicators

RIDGE = 3.0
FITTED, OWN = 0.65, 0.4
"""The passage's own vector keeps topics outside the labelled issues within reach."""


def fit_projection(passages: Sequence[Stanced], vectors: np.ndarray, embedder: Embedder) -> Tensors:
    issues = {
        issue: unit(embedder.embed([" ".join(pair) for pair in zip(*sides.values(), strict=True)]).mean(axis=0))
        for issue, sides in load_indicators().items()
    }
    known = [passage.issue != NO_ISSUE or passage.label == "unrelated" for passage in passages]
    passages, vectors = [*compress(passages, known)], vectors[known]
    identity = np.eye(vectors.shape[1])
    targets = np.array([issues.get(passage.issue, np.zeros(len(identity))) for passage in passages])
    fitted = np.linalg.solve(vectors.T @ vectors + RIDGE * identity, vectors.T @ targets)
    return {PROJECTION: np.ascontiguousarray(FITTED * fitted + OWN * identity, np.float16)}
