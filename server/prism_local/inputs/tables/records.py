"""What every format's reader yields."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Record(NamedTuple):
    place: str
    cells: Mapping[str, Any]
    """By field, as the format stores them."""
    problem: str | None = None


def pick(cells: Sequence[Any], positions: Mapping[str, int]) -> dict[str, Any]:
    return {field: cells[at] for field, at in positions.items() if at < len(cells)}


def filled(cells: Sequence[Any]) -> int:
    """How many cells hold something."""
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)
