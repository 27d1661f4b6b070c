"""Lays corrections out as training data."""

import csv
import io
import json
from dataclasses import asdict, fields
from typing import Any

from prism_local.corrections.store import UNBIASED, Correction

COLUMNS = ["version", "id", "biased", *(field.name for field in fields(Correction))]
EXPORT_VERSION = 1


def as_json_lines(corrections: list[Correction]) -> str:
    return "".join(json.dumps(_row(correction)) + "\n" for correction in corrections)


def as_csv(corrections: list[Correction]) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in _row(correction).items()} for correction in corrections)
    return table.getvalue()


def _row(correction: Correction) -> dict[str, Any]:
    biased = int(correction.label != UNBIASED)
    return {"version": EXPORT_VERSION, "id": correction.id, "biased": biased, **asdict(correction)}


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run a sentence that starts like a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
