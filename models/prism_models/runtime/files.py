"""The one atomic write, and a file's hash."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_SUFFIX = ".prism-local-draft"


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path, *, private: bool = False, concurrent: bool = False) -> Iterator[Path]:
    """Yields where to write a file or a folder, which takes the place of `path` whole, or not at all.

    With `private`, the draft is an empty file that only its owner can read. A draft always has the same name, which
    clears away what a killed run left, unless `concurrent` says that others may write `path` at the same time.
    """
    draft = path.with_name(f".{path.name}{f'.{secrets.token_hex(4)}' if concurrent else ''}{DRAFT_SUFFIX}")
    _remove(draft)
    try:
        if private:
            draft.touch(0o600, exist_ok=False)
        yield draft
        if draft.is_dir():
            _remove(path)  # No system renames a folder over a full one.
        else:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
