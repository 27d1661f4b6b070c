"""Files of prose, alone or in a folder. Each holds one article, unless it is a Nexis export."""

from collections.abc import Iterator
from pathlib import Path

from prism_local.errors import InputError
from prism_local.inputs.sources import HTML_SUFFIXES, read_sources
from prism_local.inputs.tables.records import Record

TEXT_SUFFIXES = {".txt", ".text", ".md"}
_UNREADABLE_SUFFIXES = {".pdf", ".doc", ".odt", ".rtf", ".mht", ".mhtml", ".webarchive"}
"""These are meant as articles too, so each gets a row that says why it was not read."""
_SUFFIXES = {".docx", *HTML_SUFFIXES, *TEXT_SUFFIXES, *_UNREADABLE_SUFFIXES}


def article_files(folder: Path) -> Iterator[Path]:
    """In order of name, subfolders included."""
    # Word keeps a "~$" file beside each document that is open.
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    # A browser saves a page's frames and pictures beside it.
    saved_parts = {f"{path.stem}_files" for path in paths if path.suffix.lower() in HTML_SUFFIXES}
    for path in paths:
        if path.is_dir() and not path.is_symlink() and path.name not in saved_parts:
            yield from article_files(path)
        elif path.is_file() and path.suffix.lower() in _SUFFIXES:
            yield path


def read_folder(folder: Path) -> Iterator[Record]:
    for path in article_files(folder):
        name = path.relative_to(folder).as_posix()
        try:
            yield from read_file(path, name)
        except InputError as error:
            yield Record(name, {"id": name}, str(error).replace(str(path), "the file"))


def read_file(path: Path, name: str) -> Iterator[Record]:
    sources = read_sources(str(path))
    for number, source in enumerate(sources, 1):
        id, place = (f"{name}#{number}", f"{name}, document {number}") if len(sources) > 1 else (name, name)
        about = {field: value for field in ("outlet", "date") if (value := getattr(source, field))}
        cells = {"id": id, "title": source.title, "html" if source.is_html else "text": source.content}
        yield Record(place, cells | about, own=about | source.fields, file=name if len(sources) == 1 else None)
