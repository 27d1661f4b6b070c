"""Reads a corpus of articles with a political lean, from JSON Lines or a delimited table."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prism_local.errors import InputError

_COLUMNS = {
    "text": ("text", "content", "body", "article"),
    "lean": ("lean", "bias", "leaning", "label"),
    "title": ("title", "headline"),
}
_LEANS = {"left": -1.0, "lean left": -0.5, "center": 0.0, "centre": 0.0, "lean right": 0.5, "right": 1.0}
_HEADER_ROWS = 20
"""How far down a table its header may lie, below titles and notes."""

Row = tuple[int, dict[str, Any]]


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    lean: float


def read_corpus(path: Path) -> list[Document]:
    try:
        content = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8 or JSON Lines.") from error
    rows = _json_rows(path, content) if content.lstrip().startswith("{") else _table_rows(path, content)
    return [_document(f"{path}, line {line}", row) for line, row in rows]


def _json_rows(path: Path, content: str) -> Iterator[Row]:
    for number, line in enumerate(content.split("\n"), 1):
        try:
            if line.strip():
                yield number, {key.strip().lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError) as error:
            raise InputError(f"{path}, line {number}: not a JSON object. Put one article on each line.") from error


def _table_rows(path: Path, content: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(content), delimiter=delimiter)
        for _, cells in zip(range(_HEADER_ROWS), reader, strict=False):
            header = [cell.strip().lower() for cell in cells]
            if all(set(header) & set(_COLUMNS[column]) for column in ("text", "lean")):
                filled = (row for row in reader if any(cell.strip() for cell in row))
                return ((reader.line_num, dict(zip(header, row, strict=False))) for row in filled)
    raise InputError(f"{path} has no header with a `text` and a `lean` column. Mining needs both.")


def _document(place: str, row: dict[str, Any]) -> Document:
    cells = (next((str(row[name]) for name in names if row.get(name) is not None), "") for names in _COLUMNS.values())
    # Scraped JSON can hold half of an emoji, which no tokenizer takes.
    text, lean, title = (" ".join(cell.encode(errors="replace").decode().split()) for cell in cells)
    if not text:
        raise InputError(f"{place}: the text is empty.")
    try:
        value = _LEANS[lean.lower()] if lean.lower() in _LEANS else float(lean.replace("−", "-").replace(",", "."))
    except ValueError:
        value = float("nan")
    if not -1 <= value <= 1:
        raise InputError(f"{place}: the lean is {lean!r}. Use left, center, right, or a number from -1 to 1.")
    return Document(title, text, value)
