"""Turns the bytes of a file or a download into text."""

from collections.abc import Iterator
from pathlib import Path


def decode(data: bytes) -> str:
    """Reads what a byte-order mark names, else UTF-8, else Windows-1252: the ways in which English is saved."""
    from bs4.dammit import UnicodeDammit  # Slow to load, and the server starts without it.

    # It logs a warning about undecodable characters when there are no bytes at all.
    return (data and UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def decode_page(data: bytes, content_type: str | None = None) -> str:
    """Reads a page, a feed or any download as a browser does: by its byte-order mark, header or declaration."""
    from w3lib.encoding import html_to_unicode

    # Where nothing is declared, the address's country guides the guess. With none, "£5" is read as Polish.
    return html_to_unicode(content_type, data, url="https://example.uk")[1]


def decoded_lines(path: Path) -> Iterator[str]:
    """Each line as `decode` reads it, so that one stray byte cannot garble the rest of a corpus."""
    from bs4.dammit import EncodingDetector

    with path.open("rb") as file:
        _, marked = EncodingDetector.strip_byte_order_mark(file.read(4))
    with path.open(encoding=marked or "latin-1", errors="replace") as lines:
        for line in lines:
            yield line.removeprefix("\ufeff") if marked else decode(line.encode("latin-1"))
