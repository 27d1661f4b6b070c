"""Deletes what has lain unused in our cache. Several copies of prism-local may share it, so only age counts."""

import os
import re
import shutil
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from prism_models.runtime.files import DRAFT_SUFFIX

UNUSED_DAYS = 30
RENEWAL_S = 3600

_MODEL = re.compile(rf"\.?([a-z]+-[0-9a-f]{{12}})(?:{re.escape(DRAFT_SUFFIX)})?")
"""Or the draft that a killed build left."""
_VECTORS = re.compile(r"topics-\w+\.npz")

_in_use: set[Path] = set()


def keep_in_use(path: Path) -> Path:
    """Marks `path` as used, now and for as long as this process runs."""
    _in_use.add(path)
    _touch(path)
    _start_renewing()
    return path


def prune(cache_folder: Path, spared: Collection[Path]) -> None:
    """Leaves whatever it does not know by name, or cannot delete."""
    for path in cache_folder.glob("*"):
        with suppress(OSError):
            if _VECTORS.fullmatch(path.name) and _is_unused(path):
                path.unlink()
            elif (model := _MODEL.fullmatch(path.name)) and path not in spared and _is_unused(path):
                lock = cache_folder / f"{model[1]}.lock"
                with FileLock(lock, timeout=0):  # Its Timeout, while the model is being built, is an OSError.
                    shutil.rmtree(path)
                lock.unlink(missing_ok=True)


def _is_unused(path: Path) -> bool:
    """A release that marks nothing still reads the files, which most systems record."""
    files = path.iterdir() if path.is_dir() else [path]
    last_use = max([path.stat().st_mtime, *(file.stat().st_atime for file in files)])
    return time.time() - last_use > UNUSED_DAYS * 24 * 3600


def _touch(path: Path) -> None:
    with suppress(OSError):  # It is not written yet, or the cache is read-only.
        os.utime(path)


@cache
def _start_renewing() -> None:
    threading.Thread(target=_renew, name="cache-renewal", daemon=True).start()


def _renew() -> None:
    while True:
        time.sleep(RENEWAL_S)
        for path in _in_use.copy():
            _touch(path)
