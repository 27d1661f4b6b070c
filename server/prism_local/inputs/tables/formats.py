"""JSON Lines, xlsx and Parquet, and which reader a file needs."""

import json
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from prism_local.errors import InputError, needs_extra
from prism_local.inputs.kinds import HEAD_BYTES, unread_kind
from prism_local.inputs.tables.columns import HEADER_ROWS, Columns
from prism_local.inputs.tables.delimited import read_delimited
from prism_local.inputs.tables.records import Record, filled
from prism_local.text.decoding import decode, decoded_lines

_KEY_ROWS = 1000
_PARQUET_BATCH_ROWS = 64
_PARQUET_BUFFER_BYTES = 1 << 20
_JSON_START = re.compile(r"\s*(?:(?://|#|```)[^\r\n]*+\s++)*\{")
"""Comments may come first, and are then bad rows."""
_SAVE_AS = "Save it as CSV UTF-8, xlsx, JSON Lines or Parquet."


def read_table(path: Path, columns: Columns, require: Sequence[str]) -> Iterator[Record]:
    """Goes by the content, since a download's suffix is often wrong or missing."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if kind := unread_kind(head):
        advice = "Save a table as CSV UTF-8 or xlsx, and articles as a Word Document (.docx), as HTML or as text."
        raise InputError(f"{path} is {kind}, which cannot be read. {advice}")
    if head.startswith(b"PK\x03\x04"):
        return _read_xlsx(path, columns, require)
    if head.startswith(b"PAR1"):
        return _read_parquet(path, columns, require)
    start = "".join(decode(head).split())
    if not start:
        raise InputError(f"{path} is empty.")
    if "\0" in start[:HEADER_ROWS]:
        raise InputError(f"{path} is not a table in a known format or encoding. {_SAVE_AS}")
    if start.startswith("[{"):
        raise InputError(f"{path} is one JSON array. Put one article on each line, as `jq -c '.[]'` does.")
    return (_read_json_lines if _JSON_START.match(decode(head)) else read_delimited)(path, columns, require)


def _read_json_lines(path: Path, columns: Columns, require: Sequence[str]) -> Iterator[Record]:
    # Writers leave out the keys that have no value, so the first row may not name every column.
    keys = {key.strip().casefold(): key for _, fields in islice(_objects(path), _KEY_ROWS) for key in fields or ()}
    if not keys:
        raise InputError(f"{path}, line {next(_objects(path))[0]}: not a JSON object. Put one article on each line.")
    columns.check(str(path), list(keys.values()), require)
    for number, fields in _objects(path):
        if fields is None:
            yield Record(f"line {number}", {}, "The line is not a JSON object. Put one article on each line.")
        else:
            present = {key: value for key, value in fields.items() if value is not None}
            yield columns.layout(list(present)).record(f"line {number}", list(present.values()))


def _objects(path: Path) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for number, line in enumerate(decoded_lines(path), 1):
        if line.strip():
            try:
                fields = json.loads(line.rstrip().removesuffix(","), strict=False)
            except (ValueError, RecursionError):
                fields = None
            yield number, fields if isinstance(fields, dict) else None


def _read_xlsx(path: Path, columns: Columns, require: Sequence[str]) -> Iterator[Record]:
    """Every visible sheet that has a text column."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
                book = load_workbook(file, read_only=True, data_only=True)
            headed = []
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                first = islice(_sheet_rows(sheet), HEADER_ROWS)
                best = max(first, key=lambda row: (columns.rank(row[1]), filled(row[1]) > 1), default=(0, []))
                headed.append((sheet, *best))
            for sheet, top, header in [found for found in headed if columns.finds_text(found[2])] or headed[:1]:
                columns.check(f"{path}, sheet {sheet.title},", header, require)
                layout = columns.layout(header)
                for number, cells in _sheet_rows(sheet):
                    if number > top and cells != header:
                        yield layout.record(f"sheet {sheet.title}, row {number}", cells)
    # openpyxl raises OSError for another of Office's documents.
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, ValueError) as error:
        advice = "Unpack a ZIP of articles, and give the folder. Save a table again, as xlsx or CSV UTF-8."
        raise InputError(f"{path} is damaged, or an archive that is not an xlsx workbook. {advice}") from error


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers declare a single cell, and the rest would go unread.
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if filled(cells):
            yield number, [unescape(cell).replace("\r\n", "\n") if isinstance(cell, str) else cell for cell in cells]


def _read_parquet(path: Path, columns: Columns, require: Sequence[str]) -> Iterator[Record]:
    with needs_extra("tables", "Parquet"):
        import pyarrow
        from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False) as file:
            header = file.schema_arrow.names
            columns.check(str(path), header, require)
            layout = columns.layout(header)
            wanted = {header[at] for at in (*layout.fields.values(), *layout.own.values())}
            batches = file.iter_batches(_PARQUET_BATCH_ROWS, columns=list(wanted), use_threads=False)
            for number, row in enumerate((row for batch in batches for row in _parquet_rows(batch)), 1):
                yield layout.record(f"row {number}", [row.get(name) for name in header])
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is a damaged Parquet file: {error}") from error


def _parquet_rows(batch: Any) -> list[dict[str, Any]]:
    import pyarrow

    # pandas writes nanoseconds, which Python's times do not hold.
    types = [
        field.with_type(pyarrow.timestamp("us", field.type.tz)) if pyarrow.types.is_timestamp(field.type) else field
        for field in batch.schema
    ]
    return batch.cast(pyarrow.schema(types), safe=False).to_pylist()
