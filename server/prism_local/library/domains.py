"""The user's table of domains, which gives a lean to each article that has none of its own. It outranks `outlets`."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from prism_local.errors import InputError
from prism_local.inputs.copies import host_of
from prism_local.inputs.lean import LeanColumn
from prism_local.inputs.tables import Columns, Row, read_rows
from prism_local.library.database import writing
from prism_local.library.store import Library

_DOMAIN_COLUMNS = ("domain", "host", "site", "website", "url", "outlet", "source")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")


def read_domains(path: Path, columns: Columns, scale: str | None) -> dict[str, float]:
    """Refuses the whole table for one bad row, so that a good table is never replaced by part of another."""
    rows = _rows(path, columns)
    leans = LeanColumn.judge((row.lean for row in rows), scale, rows[0].vague_lean)
    domains: dict[str, float] = {}
    for row in rows:
        try:
            domain, lean = host_of(row.text.strip().removeprefix("*.")), leans.read(row.lean)
            if not _HOST.fullmatch(domain):
                raise InputError(row.problem or f"{row.text[:40]!r} is not a domain such as example.com.")
            if lean is not None and domains.setdefault(domain, lean) != lean:
                raise InputError(f"{domain} has another lean further up. Keep one of the two.")
        except InputError as error:
            raise InputError(f"{path}, {row.place}: {error}") from error
    return domains


def store_domains(library: Library, domains: dict[str, float]) -> None:
    with writing(library.db):
        library.db.execute("DELETE FROM domains")
        library.db.conn.executemany("INSERT INTO domains VALUES (?, ?)", domains.items())


def list_domains(library: Library) -> dict[str, float]:
    return dict(library.db.execute("SELECT domain, lean FROM domains ORDER BY domain").fetchall())


def own_domains() -> dict[str, float]:
    """The user's table, for `outlets.rate` on articles that are not in the library."""
    with Library.open() as library:
        return list_domains(library)


def _rows(path: Path, columns: Columns) -> list[Row]:
    for name in _DOMAIN_COLUMNS:
        with suppress(InputError):
            return list(read_rows(path, replace(columns, text=name), require=["lean"]))
    raise InputError(f"{path} is not a table with a `domain` and a `{columns.lean or 'lean'}` column, and a row below.")
