"""Chooses between the CPU and CUDA, and says why."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import ctranslate2

from prism_models.errors import ModelError

Loaded = TypeVar("Loaded")


class Device(NamedTuple):
    name: str
    reason: str


def load_on_device(wanted: str, load: Callable[[str], Loaded]) -> tuple[Loaded, Device]:
    """Calls `load("cuda")` or `load("cpu")`. It must run a model: a missing cuBLAS shows only at the first batch."""
    if wanted not in ("auto", "cpu", "cuda"):
        raise ModelError(f"Unknown device {wanted!r}. Use auto, cpu or cuda.")
    if wanted == "cpu":
        return load("cpu"), Device("cpu", "as requested")
    try:
        if ctranslate2.get_cuda_device_count():
            return load("cuda"), Device("cuda", "a CUDA device passed a trial run")
        reason = "no CUDA device was found"
    except (RuntimeError, ValueError) as error:
        reason = f"CUDA failed a trial run: {' '.join(str(error).split())}"
    if wanted == "cuda":
        raise ModelError(f"Cannot use CUDA: {reason}. Use --device cpu.")
    return load("cpu"), Device("cpu", reason)
