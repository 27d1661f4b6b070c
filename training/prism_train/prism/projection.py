"""Fits the map that moves a passage's vector toward the vector of the issue that it is about."""

from collections.abc import Sequence

import numpy as np

from prism_models.checkpoint import Tensors
from prism_models.embedder import Embedder, unit
from prism_models.retrieval import PROJECTION
from prism_train.data.stance import NO_ISSUE, Stanced, load_indicators

RIDGE = 3.0
SHARE = 0.5
"""The rest is the passage's own vector, which keeps topics outside the labelled issues within reach."""


def fit_projection(passages: Sequence[Stanced], embedder: Embedder) -> Tensors:
    issues = {
        issue: unit(embedder.embed([" ".join(pair) for pair in zip(*sides.values(), strict=True)]).mean(axis=0))
        for issue, sides in load_indicators().items()
    }
    passages = [passage for passage in passages if passage.issue != NO_ISSUE or passage.label == "unrelated"]
    vectors = embedder.embed([passage.text for passage in passages])
    identity = np.eye(vectors.shape[1])
    targets = np.array([issues.get(passage.issue, np.zeros(len(identity))) for passage in passages])
    fitted = np.linalg.solve(vectors.T @ vectors + RIDGE * identity, vectors.T @ targets)
    return {PROJECTION: np.ascontiguousarray(SHARE * fitted + (1 - SHARE) * identity, np.float16)}
