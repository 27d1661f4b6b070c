"""Tells whether a built model is still as it was written."""

import json
import os
from contextlib import suppress
from pathlib import Path

from prism_models.runtime.files import file_hash, replacing

CHECKSUMS = "checksums.json"
STAMPS = "stamps.json"
"""Each file's size and times when its checksum last matched. It may be lost or stale at no cost but a slower start."""

_UNREADABLE = (OSError, ValueError, TypeError, AttributeError)


def seal(folder: Path) -> None:
    paths = sorted(folder.iterdir())
    for path in paths:
        with path.open("r+b") as file:  # After a power cut, a file can have its size and times without its content.
            os.fsync(file.fileno())
    (folder / CHECKSUMS).write_text(json.dumps({path.name: file_hash(path) for path in paths}))
    (folder / STAMPS).write_text(_stamps(folder))


def checksums_match(folder: Path) -> bool:
    """Reads every file, and writes nothing."""
    try:
        checksums = json.loads((folder / CHECKSUMS).read_bytes())
        return "model.bin" in checksums and all(file_hash(folder / name) == hash for name, hash in checksums.items())
    except _UNREADABLE:
        return False


def is_intact(folder: Path) -> bool:
    """Reads the files only if one has been written, replaced or copied since their checksums last matched."""
    try:
        stamps = _stamps(folder)
    except _UNREADABLE:
        return False
    with suppress(OSError):
        if (folder / STAMPS).read_bytes() == stamps.encode():
            return True
    if not checksums_match(folder):
        return False
    with suppress(OSError), replacing(folder / STAMPS, concurrent=True) as draft:  # An export may be read-only.
        draft.write_text(stamps)
    return True


def _stamps(folder: Path) -> str:
    stats = {name: (folder / name).stat() for name in (CHECKSUMS, *json.loads((folder / CHECKSUMS).read_bytes()))}
    return json.dumps({name: [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns] for name, stat in stats.items()})
