"""Turns a batch's JSON Lines into Parquet with the same fields."""

import json
from collections import defaultdict
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import pyarrow
from pyarrow.parquet import ParquetWriter

from prism_local.batch.layouts import OWN, SentenceRecord
from prism_local.report import Report

GROUP_BYTES = 4 << 20
"""Of JSON in a row group."""

_SCALARS = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
_MODELS = pyarrow.struct(dict.fromkeys(("hierbias", "prism", "pack"), pyarrow.string()))


def write_parquet(path: Path, json_lines: Path, by: str) -> None:
    # Declared, since a group in which every `lean` is null would not show its type.
    hints = {"row": int, "id": str} | get_type_hints(SentenceRecord if by == "sentence" else Report)
    schema = pyarrow.schema({name: _MODELS if name == "models" else _arrow_type(hint) for name, hint in hints.items()})
    if own := _own_types(json_lines):
        schema = schema.append(pyarrow.field(OWN, pyarrow.struct({name: _SCALARS[kind] for name, kind in own.items()})))
    with json_lines.open("rb") as file, ParquetWriter(path, schema, compression="zstd") as writer:
        while lines := file.readlines(GROUP_BYTES):
            writer.write_table(pyarrow.Table.from_pylist([_record(line, own) for line in lines], schema))


def _own_types(json_lines: Path) -> dict[str, type]:
    """Of each of the user's own columns. One that mixes types, or holds lists or objects, becomes text."""
    found = defaultdict[str, set[type]](set)
    with json_lines.open("rb") as file:
        for line in file:
            for name, value in json.loads(line).get(OWN, {}).items():
                found[name] |= set() if value is None else {str if _is_huge(value) else type(value)}
    exact: dict[tuple[type, ...], type] = {(int,): int, (bool,): bool, (float,): float, (float, int): float}
    return {name: exact.get(tuple(sorted(types, key=str)), str) for name, types in found.items()}


def _is_huge(value: Any) -> bool:
    """A float could not hold it exactly."""
    return isinstance(value, int) and abs(value) > 2**53


def _record(line: bytes, own: dict[str, type]) -> dict[str, Any]:
    record = json.loads(line)
    for name, value in record.get(OWN, {}).items():
        if own[name] is str and not isinstance(value, str | None):
            record[OWN][name] = json.dumps(value, ensure_ascii=False)
    return record


def _arrow_type(hint: Any) -> pyarrow.DataType:
    if is_dataclass(hint):
        return pyarrow.struct({name: _arrow_type(inner) for name, inner in get_type_hints(hint).items()})
    if get_origin(hint) is list:
        return pyarrow.list_(_arrow_type(get_args(hint)[0]))
    if get_origin(hint) is Literal:
        return pyarrow.string()
    return _arrow_type(get_args(hint)[0]) if get_args(hint) else _SCALARS[hint]
