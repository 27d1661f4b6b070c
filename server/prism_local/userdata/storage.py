"""Small files that only their owner can read, replaced in one step so that no reader sees half of one."""

from pathlib import Path

from filelock import FileLock

from prism_local.userdata.paths import home
from prism_models.runtime.files import replacing


def locked(name: str) -> FileLock:
    """A lock that this user's other prism-local processes respect."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home() / f"{name}.lock", mode=0o600)


def write_private(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, private=True, concurrent=True) as draft:
        draft.write_bytes(data)
