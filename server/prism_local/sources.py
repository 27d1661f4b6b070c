"""Reads what `analyze` is pointed at: a file, a URL or standard input."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from prism_local.decoding import decode
from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES

HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_HTML_START = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|(?:html|head|meta|title|body|main|article|section|header|nav|div|h1|h2|p)[\s>])",
    re.IGNORECASE,
)
# These would otherwise pass for text, and their control words would be analysed as prose.
_OTHER_FORMATS = {
    "a PDF": re.compile("%PDF-"),
    "an RTF document": re.compile(r"\{\\rtf"),
    "a single-file web archive": re.compile(r"(?=From:|MIME-Version:).{0,1000}multipart/related", re.DOTALL),
    "a binary file": re.compile(r"[^\0]*\0"),
}


@dataclass(frozen=True)
class Source:
    content: str
    is_html: bool
    url: str | None = None


def read_source(name: str) -> Source:
    if name == "-":
        return _as_source("Standard input", sys.stdin.buffer.read(MAX_MARKUP_BYTES + 1), is_html=False)
    if name.lower().startswith(("http://", "https://")):
        from prism_local.fetching import fetch  # Files have no use for an HTTP client.

        data, media_type = fetch(name, MAX_MARKUP_BYTES)
        return _as_source(name, data, is_html=media_type in _HTML_TYPES, url=name)
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_MARKUP_BYTES + 1)
    except OSError as error:
        advice = "Give a file, an address that starts with http:// or https://, or - for standard input."
        raise InputError(f"Cannot read {name}: {error.strerror}. {advice}") from error
    return _as_source(name, data, is_html=Path(name).suffix.lower() in HTML_SUFFIXES)


def looks_like_html(content: str) -> bool:
    return bool(_HTML_START.match(content))


def _as_source(label: str, data: bytes, is_html: bool, url: str | None = None) -> Source:
    if len(data) > MAX_MARKUP_BYTES:
        raise TooLargeError(f"{label} is above the limit of 5 MB. Give the text of one article.")
    content = decode(data)
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(content):
            raise InputError(f"{label} is {kind}, which cannot be analysed. Save it as UTF-8 text or as HTML.")
    if not content.strip():
        raise InputError(f"{label} is empty. Give the text or HTML of an article.")
    # As in Python's text mode, so that an article has the same offsets whichever system saved it.
    content = re.sub("\r\n?", "\n", content)
    return Source(content, is_html or looks_like_html(content), url)
