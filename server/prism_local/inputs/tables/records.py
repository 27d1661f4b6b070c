"""What every format's reader yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Record:
    place: str
    cells: Mapping[str, Any]
    """By field, as the format stores them."""
    problem: str | None = None
    own: Mapping[str, Any] = field(default_factory=dict)
    """The user's own columns, by name."""
    vague_lean: str | None = None
    file: str | None = None


@dataclass(frozen=True)
class Layout:
    """Where a table keeps what."""

    fields: Mapping[str, int]
    own: Mapping[str, int]
    unnamed: frozenset[str]
    """Those of `own` that have no name in the header. Spreadsheets pad their rows with such columns."""
    vague_lean: str | None

    def record(self, place: str, cells: Sequence[Any], problem: str | None = None) -> Record:
        own = {
            name: cell for name, cell in _pick(cells, self.own).items() if name not in self.unnamed or filled([cell])
        }
        return Record(place, _pick(cells, self.fields), problem, own, self.vague_lean)


def filled(cells: Sequence[Any]) -> int:
    """How many cells hold something."""
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def _pick(cells: Sequence[Any], positions: Mapping[str, int]) -> dict[str, Any]:
    return {name: cells[at] for name, at in positions.items() if at < len(cells)}
