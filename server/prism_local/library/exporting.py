"""Writes an export into a new, private file."""

from collections.abc import Iterable
from pathlib import Path

from prism_local.errors import InputError

_SPREADSHEET_SUFFIXES = {".csv", ".tsv", ".xls", ".xlsx"}
"""A spreadsheet would split the JSON at its commas, and run an article's words as a formula."""


def write_export(out: Path, lines: Iterable[str]) -> None:
    if out.suffix.lower() in _SPREADSHEET_SUFFIXES:
        raise InputError(f"An export is JSON Lines, not a spreadsheet. End {out} in .jsonl.")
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
