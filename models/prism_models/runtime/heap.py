"""Keeps glibc from holding on to freed memory. Other allocators lack these calls, and then nothing is done."""

import ctypes
import sys

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """For a whole process, before its threads start. Each thread's own heap would stay as large as it has ever been."""
    _call("mallopt", M_ARENA_MAX, 1)


def release_freed() -> None:
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
