"""Saves and loads hnswlib's graph through Python's own files: on Windows, hnswlib opens only an ASCII path."""

from pathlib import Path
from typing import Any

import numpy as np

Settings = dict[str, bool | int | float | str]
Arrays = dict[str, tuple[str, int]]
"""The type and the length of each, in the order in which the file holds them."""


def write_graph(graph: Any, path: Path) -> tuple[Settings, Arrays]:
    """Returns what is needed to read it again."""
    [state] = graph.__getstate__()
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    with path.open("wb") as file:
        file.writelines(array.data for array in arrays.values())
    settings = {name: value for name, value in state.items() if name not in arrays}
    return settings, {name: (array.dtype.str, array.size) for name, array in arrays.items()}


def read_graph(path: Path, settings: Settings, arrays: Arrays) -> Any:
    import hnswlib

    state: dict[str, Any] = dict(settings)
    data, offset = np.memmap(path, mode="r"), 0  # hnswlib copies it, and so it is not in memory twice.
    for name, (kind, length) in arrays.items():
        state[name] = np.frombuffer(data, kind, length, offset)
        offset += state[name].nbytes
    return hnswlib.Index(state)
