"""Finds where readers' comments begin. One alone reads like a columnist's sentence, so it takes a run of them."""

import numpy as np

from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.layers import linear, sigmoid


def comment_chances(heads: Tensors, vectors: np.ndarray) -> np.ndarray:
    """A GRU over an article's vectors in context. It reads forward only, so later text changes no answer."""
    if "comments.out.weight" not in heads:  # The last stage of training adds it.
        return np.zeros(len(vectors))
    inputs = linear(heads, "comments.input", np.tanh(linear(heads, "comments.narrow", vectors)))
    state, states = np.zeros(inputs.shape[1] // 3, np.float32), []
    for reset, keep, new in inputs.reshape(len(inputs), 3, -1):
        from_state = linear(heads, "comments.state", state).reshape(3, -1)
        keep = sigmoid(keep + from_state[1])
        state = keep * state + (1 - keep) * np.tanh(new + sigmoid(reset + from_state[0]) * from_state[2])
        states.append(state)
    return sigmoid(linear(heads, "comments.out", np.array(states)))[:, 0]
