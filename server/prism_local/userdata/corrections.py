"""Keeps each correction as a private file of its own, so that deleting leaves no copy."""

import hashlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_local.userdata.storage import locked
from prism_models.hierbias.classes import TYPES, VOICES
from prism_models.runtime.validation import fault, one_of

UNBIASED = "none"
"""The label of a sentence that should have no mark, as in the training labels."""

_NEAR = 8
"""How many sentences on each side tell one use of a sentence from another."""
_ID_DIGITS = 12
_ID = re.compile(f"[0-9a-f]{{{_ID_DIGITS}}}")
_Text = Annotated[str, fault("`{}` must be a string that is not empty.", pattern=r"\S")]
_Sentences = Annotated[list[_Text], fault("`{}` must be a list of sentences.")]
_Voice = Annotated[Annotated[str, one_of(VOICES)] | None, fault(f"`{{}}` must be one of {', '.join(VOICES)}.")]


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
    model_voice: _Voice = None
    """Whose bias the model took it for. None if the client did not say."""
    headline: Annotated[bool, fault("`{}` must be true or false.")] = False
    """Whether `text` is the headline. `after` then has the article's first sentences."""


@dataclass(frozen=True)
class EarlierVerdict:
    label: str
    created: str


@dataclass(frozen=True, kw_only=True)
class Correction(Verdict):
    created: str
    """ISO 8601, in UTC."""
    earlier: list[EarlierVerdict] = field(default_factory=list)
    """What the reader said before they changed their mind, oldest first."""

    @property
    def id(self) -> str:
        """The same for the same sentence in the same context, whatever the verdict."""
        place = ["headline" if self.headline else self.before, self.text, self.after]
        return hashlib.sha256(json.dumps(place).encode()).hexdigest()[:_ID_DIGITS]


CORRECTION = Format(
    Correction,
    "It is left out. Repair or delete the file.",
    migrations=[lambda fields: {**fields, "earlier": [], "model_voice": None, "headline": False}],
)


def save_correction(correction: Correction) -> Correction:
    """As it is stored, with any verdicts that it follows."""
    path = _folder() / f"{correction.id}.json"
    with locked("corrections"):
        if last := CORRECTION.read(path):
            if last.label == correction.label:
                return last
            correction = replace(correction, earlier=[*last.earlier, EarlierVerdict(last.label, last.created)])
        CORRECTION.write(path, correction)
    return correction


def find_corrections(sentences: list[str], headline: str | None = None) -> list[tuple[int | None, Correction]]:
    """Those of an article's sentences and headline, oldest first, each with its index. The headline has none.

    Articles are edited and grow, so one neighbour in common is enough. With none, it is another article's sentence.
    """
    places = defaultdict(list)
    for index, text in enumerate(sentences):
        places[text].append(index)
    found = list[tuple[int | None, Correction]]()
    for correction in stored_corrections():
        if correction.headline:
            has_context = correction.after and sentences
            if correction.text == headline and (not has_context or {*correction.after} & {*sentences[:_NEAR]}):
                found.append((None, correction))
            continue
        shared = {index: _shared_neighbours(correction, sentences, index) for index in places[correction.text]}
        has_neighbours = (correction.before or correction.after) and len(sentences) > 1
        if shared and (any(shared.values()) or not has_neighbours):
            found.append((max(shared, key=shared.__getitem__), correction))
    return found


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


def _shared_neighbours(correction: Correction, sentences: list[str], index: int) -> int:
    before, after = sentences[max(0, index - _NEAR) : index], sentences[index + 1 : index + 1 + _NEAR]
    return len({*before} & {*correction.before}) + len({*after} & {*correction.after})


def _folder() -> Path:
    return home() / "corrections"
