"""Chooses between the CPU and CUDA, and says why."""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from typing import NamedTuple, TypeVar

import ctranslate2

from prism_models.errors import ModelError

CUBLAS_DISTRIBUTION = "nvidia-cublas-cu12"

_CUBLAS_FILES = ("libcublasLt.so.12", "cublasLt64_12.dll", "libcublas.so.12", "cublas64_12.dll")
"""For Linux and Windows. The second library of each needs the first."""
_GET_CUBLAS = 'CUDA needs cuBLAS 12. Run `pip install ".[cuda]"` in the checkout.'

Loaded = TypeVar("Loaded")


class Device(NamedTuple):
    name: str
    reason: str
    advice: str = ""
    """How to put a GPU to use that was found and failed, if we know."""


def load_on_device(wanted: str, load: Callable[[str], Loaded]) -> tuple[Loaded, Device]:
    """Calls `load("cuda")` or `load("cpu")`. The first must run a model, as only that shows a missing cuBLAS."""
    if wanted not in ("auto", "cpu", "cuda"):
        raise ModelError(f"Unknown device {wanted!r}. Use auto, cpu or cuda.")
    if wanted == "cpu":
        return load("cpu"), Device("cpu", "as requested")
    advice = ""
    try:
        if ctranslate2.get_cuda_device_count():
            _load_cublas()
            return load("cuda"), Device("cuda", "a CUDA device passed a trial run")
        reason = "no CUDA device was found"
    except (RuntimeError, ValueError) as error:
        reason = f"CUDA failed a trial run: {' '.join(str(error).split())}"
        advice = _GET_CUBLAS if any(name in reason for name in _CUBLAS_FILES) else ""
    if wanted == "cuda":
        raise ModelError(f"Cannot use CUDA: {reason}. {advice or 'Use --device cpu.'}")
    return load("cpu"), Device("cpu", reason, advice)


def _load_cublas() -> None:
    """CTranslate2 asks the system for cuBLAS by name, which finds the `cuda` extra's only once it is loaded."""
    with suppress(metadata.PackageNotFoundError, OSError):  # The system may have its own. The trial run will tell.
        files = {file.name: file for file in metadata.files(CUBLAS_DISTRIBUTION) or ()}
        for name in _CUBLAS_FILES:
            if name in files:
                ctypes.CDLL(str(files[name].locate()))
