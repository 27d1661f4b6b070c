"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from prism_local.inputs.tables.columns import HEADER_ROWS, Columns
from prism_local.inputs.tables.records import Record, filled
from prism_local.text.decoding import decoded_lines

MAX_CELL_CHARS = 20_000_000
"""Bounds what a quotation mark that never closes can draw into memory."""

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"


class _Line(NamedTuple):
    number: int
    cells: list[str]
    well_quoted: bool


def read_delimited(path: Path, columns: Columns, require: Sequence[str]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))
    delimiter, header = _find_header(path, columns)
    columns.check(str(path), header.cells, require)
    layout, width = columns.layout(header.cells), len(header.cells)
    # One column does not show its delimiter, and a spreadsheet that uses semicolons leaves commas unquoted.
    lines = _split(path, delimiter if width > 1 else _NO_DELIMITER)
    rows = (line for line in lines if line.number > header.number and line.cells != header.cells)
    for (number, cells, well_quoted), last in _with_last_lines(rows, width):
        problem = None
        # Many programs write tab-separated text with no quoting at all.
        if not well_quoted and not (len(cells) == width and last == number and (delimiter == "\t" or width == 1)):
            problem = "A quotation mark is not closed, or not doubled inside a quoted cell."
        elif filled(cells[width:]):
            problem = f"The row has {len(cells)} cells and the header {width}. Quote cells that hold {delimiter!r}."
        yield layout.record(f"line {number}" if last == number else f"lines {number} to {last}", cells, problem)


def _with_last_lines(lines: Iterable[_Line], width: int) -> Iterator[tuple[_Line, int]]:
    """Each row, and the number of its last line: those below an open quotation mark may be the rest of its cell."""
    row, last, marks = None, 0, 0
    for line in lines:
        if row and marks % 2 and not _starts_row(line, row, width):
            last, marks = line.number, marks + "".join(line.cells).count('"')
            continue
        if row:
            yield row, last
        row, last, marks = line, line.number, 0 if line.well_quoted else "".join(line.cells).count('"')
    if row:
        yield row, last


def _starts_row(line: _Line, above: _Line, width: int) -> bool:
    is_numbered = width > 1 and above.cells[0].strip().isdigit()
    return line.cells[0].strip().isdigit() if is_numbered else len(line.cells) == width


def _find_header(path: Path, columns: Columns) -> tuple[str, _Line]:
    """With its delimiter. If no row names the text, it is the first row, split into the most cells."""
    candidates = [(mark, line) for mark in _DELIMITERS for line in islice(_split(path, mark), HEADER_ROWS)]
    return max(
        candidates,
        key=lambda pair: (columns.rank(pair[1].cells), -pair[1].number, len(pair[1].cells)),
        default=("", _Line(0, [], True)),
    )


def _split(path: Path, delimiter: str) -> Iterator[_Line]:
    """The rows that hold something. A badly quoted one is its first line as it stands, and reading goes on below."""
    source = enumerate(decoded_lines(path), 1)
    taken: list[tuple[int, str]] = []
    again: Iterator[tuple[int, str]] = iter(())

    def feed() -> Iterator[str]:
        for numbered in chain(again, source):
            taken.append(numbered)
            yield numbered[1]

    while True:
        try:
            cells, well_quoted = next(csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)), True
        except StopIteration:
            return
        except csv.Error:
            cells, well_quoted = taken[0][1].rstrip("\n").split(delimiter), False
            again = iter([*taken[1:], *again])
        if filled(cells):
            yield _Line(taken[0][0], cells, well_quoted)
        taken.clear()
