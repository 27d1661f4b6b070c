"""Lays corrections out as training data."""

import csv
import io
import json
from dataclasses import asdict
from typing import Any

from prism_local.userdata.corrections import UNBIASED, Correction
from prism_local.userdata.spreadsheets import BYTE_ORDER_MARK, inert_cell

COLUMNS = (
    *("version", "id", "biased", "text", "before", "after", "label", "model_type", "model_bias", "model_version"),
    *("created", "model_voice", "headline"),
)
"""A new one goes last, so that a program which counts columns keeps working."""
EXPORT_VERSION = 1


def as_json_lines(corrections: list[Correction]) -> str:
    return "".join(json.dumps(_row(correction)) + "\n" for correction in corrections)


def as_csv(corrections: list[Correction]) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS)
    writer.writeheader()
    writer.writerows({name: inert_cell(value) for name, value in row.items()} for row in map(_row, corrections))
    return BYTE_ORDER_MARK + table.getvalue()


def _row(correction: Correction) -> dict[str, Any]:
    biased = int(correction.label != UNBIASED)
    row = {"version": EXPORT_VERSION, "id": correction.id, "biased": biased, **asdict(correction)}
    return {name: row[name] for name in COLUMNS}
