"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from prism_local.inputs.tables.columns import HEADER_ROWS, Columns
from prism_local.inputs.tables.records import Record, filled, pick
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
    positions, width = columns.locate(header.cells), len(header.cells)
    in_broken_row = False
    # One column does not show its delimiter, and a spreadsheet that uses semicolons leaves commas unquoted.
    for number, cells, well_quoted in _split(path, delimiter if width > 1 else _NO_DELIMITER):
        if number <= header.number or cells == header.cells or (in_broken_row and len(cells) != width):
            continue
        problem = None
        # Many programs write tab-separated text with no quoting at all.
        if not well_quoted and not (len(cells) == width and (delimiter == "\t" or width == 1)):
            problem = "A quotation mark is not closed, or not doubled inside a quoted cell."
        elif filled(cells[width:]):
            problem = f"The row has {len(cells)} cells and the header {width}. Quote cells that hold {delimiter!r}."
        in_broken_row = bool(problem) and not well_quoted
        yield Record(f"line {number}", pick(cells, positions), problem)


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
