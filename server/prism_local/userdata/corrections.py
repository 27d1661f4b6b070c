"""Keeps each correction as a private file of its own, so that writers need no lock and deleting leaves no copy."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_models.hierbias.model import TYPES
from prism_models.runtime.validation import fault, one_of

UNBIASED = "none"
"""The label of a sentence that should have no mark, as in the training labels."""

_ID_DIGITS = 12
_ID = re.compile(f"[0-9a-f]{{{_ID_DIGITS}}}")
_Text = Annotated[str, fault("`{}` must be a string that is not empty.", pattern=r"\S")]
_Sentences = Annotated[list[_Text], fault("`{}` must be a list of sentences.")]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """A correction as the reader sends it."""

    text: _Text
    before: _Sentences = field(default_factory=list)
    """The sentences before it, in reading order."""
    after: _Sentences = field(default_factory=list)
    label: Annotated[str, one_of((UNBIASED, *TYPES))]
    """The reader's."""
    model_type: Annotated[str, one_of(TYPES)]
    model_bias: Annotated[float, fault("`{}` must be a number from 0 to 1.", ge=0, le=1)]
    model_version: _Text


@dataclass(frozen=True, kw_only=True)
class Correction(Verdict):
    created: str
    """ISO 8601, in UTC."""

    @property
    def id(self) -> str:
        """The same for the same sentence in the same context, so that a second verdict replaces the first."""
        return hashlib.sha256(json.dumps([self.before, self.text, self.after]).encode()).hexdigest()[:_ID_DIGITS]


CORRECTION = Format(Correction, "It is left out. Repair or delete the file.")


def save_correction(correction: Correction) -> None:
    CORRECTION.write(_folder() / f"{correction.id}.json", correction)


def correction_files() -> list[Path]:
    return sorted(_folder().glob("*.json"))


def stored_corrections() -> list[Correction]:
    """Oldest first. A damaged one is named in a warning."""
    return sorted(filter(None, map(CORRECTION.read, correction_files())), key=lambda correction: correction.created)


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
