"""Writes the library as JSON Lines, which `restoring` reads back."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from prism_local.errors import InputError
from prism_local.library.articles import EXPORT_VERSION
from prism_local.library.domains import list_domains
from prism_local.library.store import Library
from prism_local.library.subscriptions import Feed, list_feeds

_SPREADSHEET_SUFFIXES = {".csv", ".tsv", ".xls", ".xlsx"}
"""A spreadsheet would split the JSON at its commas, and run an article's words as a formula."""


def export_lines(library: Library) -> Iterator[str]:
    """An article on each line. The first also holds the rest of the library, so that the file is still a table."""
    rest = exported_rest(library)
    for article in library:
        yield json.dumps(article.exported() | rest) + "\n"
        rest = {}
    if rest:
        yield json.dumps(rest) + "\n"


def exported_rest(library: Library) -> dict[str, Any]:
    """The feeds and the table of domains, if there are any."""
    feeds, domains = [_exported_feed(library, feed) for feed in list_feeds(library)], list_domains(library)
    return {"version": EXPORT_VERSION, "library": {"feeds": feeds, "domains": domains}} if feeds or domains else {}


def _exported_feed(library: Library, feed: Feed) -> dict[str, Any]:
    rows = library.db.execute("SELECT digest, marks, article, stand_in FROM entries WHERE feed = ?", [feed.url])
    entries = [
        {"digest": digest, "marks": marks and json.loads(marks), "article": article, "stand_in": bool(stand_in)}
        for digest, marks, article, stand_in in rows.fetchall()
    ]
    fields = {name: getattr(feed, name) for name in ("url", "lean", "synced_at", "origin")}
    return fields | {"gone": bool(feed.gone), "entries": entries}


def write_export(out: Path, lines: Iterable[str]) -> None:
    if out.suffix.lower() in _SPREADSHEET_SUFFIXES:
        raise InputError(f"An export is JSON Lines, not a spreadsheet. End {out} in .jsonl.")
    write_new(out, lines)


def write_new(out: Path, lines: Iterable[str]) -> None:
    """Into a new, private file."""
    try:
        out.touch(0o600, exist_ok=False)
        try:
            with out.open("w", encoding="utf-8") as file:
                file.writelines(lines)
        except BaseException:
            out.unlink()  # Half of an export would pass for a backup.
            raise
    except FileExistsError as error:
        raise InputError(f"{out} exists. Name a new file.") from error
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Check the path and the free space.") from error
