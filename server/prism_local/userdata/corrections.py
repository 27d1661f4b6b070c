"""Keeps each correction as a private file of its own, so that writers need no lock and deleting leaves no copy."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from prism_local.userdata.paths import home
from prism_local.userdata.storage import read_record, write_record

UNBIASED = "none"
"""The label of a sentence that should have no mark, as in the training labels."""

_ID_DIGITS = 12
_ID = re.compile(f"[0-9a-f]{{{_ID_DIGITS}}}")


@dataclass(frozen=True)
class Correction:
    text: str
    before: list[str]
    """The sentences before it, in reading order."""
    after: list[str]
    label: str
    """The reader's: a type of bias, or `none`."""
    model_type: str
    model_bias: float
    model_version: str
    created: str
    """ISO 8601, in UTC."""

    @property
    def id(self) -> str:
        """The same for the same sentence in the same context, so that a second verdict replaces the first."""
        return hashlib.sha256(json.dumps([self.before, self.text, self.after]).encode()).hexdigest()[:_ID_DIGITS]


def save_correction(correction: Correction) -> None:
    write_record(_folder() / f"{correction.id}.json", **asdict(correction))


def stored_corrections() -> list[Correction]:
    """Oldest first. A file that is damaged, or was deleted meanwhile, is passed over."""
    names = [field.name for field in fields(Correction)]
    records = (read_record(path) for path in sorted(_folder().glob("*.json")))
    found = [Correction(*(record[name] for name in names)) for record in records if record.keys() >= set(names)]
    return sorted(found, key=lambda correction: correction.created)


def has_correction(id: str) -> bool:
    return bool(_ID.fullmatch(id)) and (_folder() / f"{id}.json").is_file()


def delete_correction(id: str) -> None:
    if has_correction(id):
        (_folder() / f"{id}.json").unlink(missing_ok=True)


def delete_all_corrections() -> int:
    """Damaged files and unfinished drafts go too, as they may hold text."""
    paths = list(_folder().glob("*"))
    for path in paths:
        path.unlink(missing_ok=True)
    return len(paths)


def _folder() -> Path:
    return home() / "corrections"
