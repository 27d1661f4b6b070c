"""Lets a killed run go on, and tells its files from anybody else's.

The journal is JSON Lines: the run's identity, then an entry for each article with the size and checksum of its bytes,
then the hash of each file made at the end. Each line reaches the disk before what it describes, so whatever a crash
leaves can be accounted for.
"""

import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from prism_local.errors import InputError
from prism_models.runtime.files import file_hash

_SIGNATURE = {"journal": "prism-local batch", "format": 1}
_OPENING = json.dumps(_SIGNATURE).encode()[:-1]


class Entry(NamedTuple):
    size: int
    checksum: int
    status: str
    embedding: list[tuple[int, float]]


def open_private(path: Path, mode: str) -> Any:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def holds_data(path: Path) -> bool:
    return path.exists() and (not path.is_file() or path.stat().st_size > 0)


def not_ours(path: Path) -> InputError:
    return InputError(f"{path} exists, and is not as this command left it. Delete it, or choose another name.")


class Journal:
    def __init__(self, out: Path) -> None:
        self.path = out.with_name(f".{out.name}.journal")

    def identity(self) -> dict[str, Any] | None:
        """That of the run which wrote the journal, if there is one."""
        if not holds_data(self.path):
            return None
        first = next(self._lines(), (0, None))[1]
        if first is None:  # The disk filled, or the run was killed, while this very line was written.
            with self.path.open("rb") as file:
                if _agree(file.read(len(_OPENING)), _OPENING):
                    return None
        if not isinstance(first, dict) or not _SIGNATURE.items() <= first.items():
            raise not_ours(self.path)
        return first

    def start(self, identity: dict[str, Any]) -> None:
        self.path.unlink(missing_ok=True)
        self._append(_SIGNATURE | identity)

    def add(self, data: bytes, status: str, embedding: list[tuple[int, float]]) -> None:
        self._append(Entry(len(data), zlib.crc32(data), status, embedding))

    def entries(self) -> Iterator[Entry]:
        return (Entry(*line) for _, line in self._lines() if isinstance(line, list))

    def claim(self, path: Path) -> None:
        self._append({"made": file_hash(path)})

    def made(self, path: Path) -> bool:
        claims = [line.get("made") for _, line in self._lines() if isinstance(line, dict)]
        return path.is_file() and file_hash(path) in claims

    def reconcile(self, stream: Path, opening: bytes) -> None:
        """Cuts the journal and `stream` back to the last article that is whole in both. Ours begins with `opening`."""
        kept_journal = kept_data = 0
        with stream.open("r+b") as data:
            for end, line in self._lines():
                if isinstance(line, list):
                    entry = Entry(*line)
                    piece = data.read(entry.size)
                    if len(piece) < entry.size and (kept_data or _agree(piece, opening)):
                        break
                    if zlib.crc32(piece) != entry.checksum:
                        raise not_ours(stream)
                    kept_data += entry.size
                kept_journal = end
            # Bytes that no entry describes were added by somebody else.
            if data.read(1):
                raise not_ours(stream)
            data.truncate(kept_data)
        os.truncate(self.path, kept_journal)

    def _append(self, line: Any) -> None:
        with open_private(self.path, "ab") as file:
            file.write(json.dumps(line).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def _lines(self) -> Iterator[tuple[int, Any]]:
        """Each whole line, and where it ends."""
        end = 0
        with self.path.open("rb") as file:
            for line in file:
                if line.endswith(b"\n"):
                    end += len(line)
                    try:
                        parsed = json.loads(line)
                    except ValueError:
                        raise not_ours(self.path) from None
                    yield end, parsed


def _agree(data: bytes, opening: bytes) -> bool:
    return data.startswith(opening) or opening.startswith(data)
