"""A folder of text and HTML files, one article in each."""

from collections.abc import Iterator
from pathlib import Path

from prism_local.errors import InputError
from prism_local.inputs.sources import HTML_SUFFIXES, read_source
from prism_local.inputs.tables.records import Record

_TEXT_SUFFIXES = {".txt", ".text", ".md"}
_UNREADABLE_SUFFIXES = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".mht", ".mhtml"}
"""These are meant as articles too, so each gets a row that says why it was not read."""


def article_files(folder: Path) -> Iterator[Path]:
    """In order of name, subfolders included."""
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    # A browser saves a page's frames and pictures beside it.
    saved_parts = {f"{path.stem}_files" for path in paths if path.suffix.lower() in HTML_SUFFIXES}
    for path in paths:
        if path.is_dir() and not path.is_symlink() and path.name not in saved_parts:
            yield from article_files(path)
        elif path.is_file() and path.suffix.lower() in HTML_SUFFIXES | _TEXT_SUFFIXES | _UNREADABLE_SUFFIXES:
            yield path


def read_folder(folder: Path) -> Iterator[Record]:
    for path in article_files(folder):
        name = path.relative_to(folder).as_posix()
        try:
            source = read_source(str(path))
        except InputError as error:
            yield Record(name, {"id": name}, str(error).replace(str(path), "the file"))
        else:
            yield Record(name, {"id": name, "html" if source.is_html else "text": source.content})
