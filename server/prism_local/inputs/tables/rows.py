"""Turns each format's records into rows of plain strings."""

import datetime
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, starmap
from pathlib import Path
from typing import Any

from prism_local.errors import InputError
from prism_local.extraction import Quotations, extract_article
from prism_local.inputs.sources import is_document, looks_like_html
from prism_local.inputs.tables.columns import Columns
from prism_local.inputs.tables.files import read_file, read_folder
from prism_local.inputs.tables.formats import read_table
from prism_local.inputs.tables.records import Record
from prism_local.text.decoding import decode
from prism_models.runtime.surrogates import replace_surrogates

NO_ARTICLE = "The markup holds no article."

_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|N/A|ERROR!)|Err:\d{3}")
"""What is left of a text that a spreadsheet took for a formula, or could not look up."""
_USUAL_COLUMNS = Columns()


@dataclass(frozen=True)
class Row:
    number: int
    """Counts the articles from 1, whatever titles and empty rows the file has."""
    place: str
    """Where a person finds it, such as "line 12"."""
    id: str
    """From the id column, else the file's path within its folder, else `number`."""
    text: str = ""
    title: str | None = None
    url: str | None = None
    lean: str | None = None
    date: str | None = None
    """As written; a date cell is given in ISO 8601."""
    problem: str | None = None
    """Why the row cannot be used."""
    is_html: bool = False
    """Whether `text` is still markup. Never so in what `read_rows` yields."""
    outlet: str | None = None
    quotations: Quotations = ()
    vague_lean: str | None = None
    """The name of the column that `lean` is from, if that name need not mean a political lean."""
    file: str | None = None
    """The name of the file that holds this article alone."""
    own: dict[str, Any] = field(default_factory=dict)
    """With `Columns.keeps_own`, the user's own columns, as values that JSON can hold."""


def read_rows(path: Path, columns: Columns = _USUAL_COLUMNS, require: Sequence[str] = ()) -> Iterator[Row]:
    """The articles in order, a few in memory at a time. `require` names the fields needed besides the text.

    A fault of the whole file raises `InputError` at once; that of one row is its `problem`.
    """
    return map(extracted, read_unextracted(path, columns, require))


def read_unextracted(path: Path, columns: Columns = _USUAL_COLUMNS, require: Sequence[str] = ()) -> Iterator[Row]:
    """The same with markup left as it is, for a caller that skips rows or extracts elsewhere."""
    if not (path.is_dir() or path.is_file()):
        raise InputError(f"{path} is not a file or a folder.")
    if path.is_file() and not is_document(path):
        records = read_table(path, columns, require)
    elif require:
        raise InputError(f"{path} has no `{require[0]}` column. Give a table.")
    else:
        records = read_folder(path) if path.is_dir() else read_file(path, path.name)
    rows = starmap(_row, enumerate(records, 1))
    if (first := next(rows, None)) is None:
        raise InputError(f"{path} holds no {'.txt, .md, .html or .docx files' if path.is_dir() else 'rows'}.")
    return chain([first], rows)


def extracted(row: Row) -> Row:
    if not row.is_html:
        return row
    markup, row = row.text, replace(row, text="", is_html=False)
    try:
        article = extract_article(markup, row.url)
    except InputError as error:
        return replace(row, problem=str(error))
    if article is None:
        return replace(row, problem=NO_ARTICLE)
    return replace(row, text=article.text, title=row.title or article.title, quotations=article.quotations)


def _row(number: int, record: Record) -> Row:
    cells = {name: _string(cell) for name, cell in record.cells.items()}
    kind = "text" if cells.get("text", "").strip() or "html" not in cells else "html"
    text, problem = cells.get(kind, ""), record.problem
    if isinstance(record.cells.get(kind), list | dict):
        problem = f"The {kind} is a list or an object, not a string."
    elif not text.strip():
        problem = problem or "The text is empty."
    elif _SPREADSHEET_ERROR.fullmatch(text):
        problem = f"The text is a spreadsheet's error, {text}, and not an article. Restore the cell."
    title, url, lean, date, outlet = (
        cells.get(name, "").strip() or None for name in ("title", "url", "lean", "date", "outlet")
    )
    return Row(
        number,
        _string(record.place),  # A file's name can hold bytes that are not text, and the problem may quote it too.
        cells.get("id", "").strip() or str(number),
        "" if problem else text,
        title,
        url,
        lean,
        date,
        _string(problem) or None,
        is_html=not problem and (kind == "html" or looks_like_html(text)),
        outlet=outlet,
        vague_lean=record.vague_lean,
        file=record.file,
        own=_plain(record.own),
    )


def _plain(cell: Any) -> Any:
    if isinstance(cell, Mapping):
        return {_string(name): _plain(value) for name, value in cell.items()}
    if isinstance(cell, list | tuple):
        return [_plain(value) for value in cell]
    return cell if isinstance(cell, int) or (isinstance(cell, float) and math.isfinite(cell)) else _string(cell) or None


def _string(cell: Any) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat().removesuffix("T00:00:00")
    return replace_surrogates(decode(cell) if isinstance(cell, bytes) else str(cell))
