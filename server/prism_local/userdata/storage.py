"""Small files that only their owner can read, replaced in one step so that no reader sees half of one."""

import json
from pathlib import Path
from typing import Any

from filelock import FileLock

from prism_local.errors import PrismError
from prism_local.userdata.paths import home
from prism_models.runtime.files import replacing

RECORD_VERSION = 1


def locked(name: str) -> FileLock:
    """A lock that this user's other prism-local processes respect."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home() / f"{name}.lock", mode=0o600)


def write_private(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, private=True, concurrent=True) as draft:
        draft.write_bytes(data)


def write_record(path: Path, **fields: Any) -> None:
    write_private(path, json.dumps({"version": RECORD_VERSION, **fields}).encode())


def read_record(path: Path) -> dict[str, Any]:
    """The stored fields. A missing or damaged record has none, so that the caller writes it afresh."""
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    if not isinstance(record, dict) or not isinstance(record.get("version"), int):
        return {}
    if record["version"] > RECORD_VERSION:
        raise PrismError(f"{path} was written by a newer prism-local. Upgrade, or delete the file.")
    return record
