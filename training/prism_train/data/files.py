"""Finds data files, and reads the project's own tab-separated labels."""

import csv
from pathlib import Path

from prism_models.errors import PrismError

LABELS = Path(__file__).parent.parent / "labels"


class DataError(PrismError):
    """Training data is missing or is not what was expected."""


def locate(data: Path, pattern: str) -> Path:
    for path in sorted(data.glob(pattern)):
        return path
    raise DataError(f"{data / pattern} is missing. Run `prism-train download --data {data}`, or pass another --data.")


def read_labels(pattern: str) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for path in sorted(LABELS.glob(pattern)):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows
