"""The few neural layers that run in NumPy, on weights named as torch names them."""

import numpy as np

from prism_models.runtime.checkpoint import Tensors


def linear(weights: Tensors, name: str, x: np.ndarray) -> np.ndarray:
    # Not `@`: BLAS would wake its own threads, which then spin on the cores that CTranslate2 needs.
    return np.vecdot(x[..., None, :], weights[f"{name}.weight"]) + weights[f"{name}.bias"]


def layer_norm(weights: Tensors, name: str, x: np.ndarray) -> np.ndarray:
    normal = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)
    return normal * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def softmax(x: np.ndarray) -> np.ndarray:
    exponent = np.exp(x - x.max(axis=-1, keepdims=True))
    return exponent / exponent.sum(axis=-1, keepdims=True)


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(x / 2)
