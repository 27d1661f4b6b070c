"""Reads one article from a file, a URL or standard input."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES, extract_article
from prism_local.inputs.articles import NewArticle
from prism_local.text.decoding import decode, decode_page

if TYPE_CHECKING:
    from prism_local.inputs.fetching import Download

HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_HTML_START = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|(?:html|head|meta|title|body|main|article|section|header|nav|div|h1|h2|p)[\s>])",
    re.IGNORECASE,
)
_HEADLINE = re.compile(r"\s*(?:#+ +)?(\w.{0,150}[^\s.,;:]) *\n\s*\n\s*\S")
"""A short line with no full stop, above a blank one: a single line end may be a wrapped paragraph's."""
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
        from prism_local.inputs.fetching import download  # Files have no use for an HTTP client.

        page = download(name, MAX_MARKUP_BYTES)
        return _as_source(name, page.body, page.media_type in _HTML_TYPES, name, page.headers.get("Content-Type"))
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_MARKUP_BYTES + 1)
    except OSError as error:
        advice = "Give a file, an address that starts with http:// or https://, or - for standard input."
        raise InputError(f"Cannot read {name}: {error.strerror}. {advice}") from error
    return _as_source(name, data, is_html=Path(name).suffix.lower() in HTML_SUFFIXES)


def read_article(name: str) -> NewArticle:
    """The article in a file, at a URL or on standard input."""
    source = read_source(name)
    if source.is_html:
        return _extracted("Standard input" if name == "-" else name, source.content, source.url)
    is_file = name != "-" and not source.url
    return NewArticle(source.content, file_title(name, source.content) if is_file else None, source.url)


def file_title(name: str, text: str) -> str:
    """For a file that declares none: its first line if that stands as a headline, and otherwise its name."""
    headline = _HEADLINE.match(text)
    return headline[1] if headline else Path(name).stem


def downloaded_article(url: str, page: "Download") -> NewArticle:
    if len(page.body) > MAX_MARKUP_BYTES:
        raise TooLargeError(f"{url} is above the limit of 5 MB.")
    content = page.text
    if page.media_type == "text/plain" and not looks_like_html(content):
        return NewArticle(content, url=url)
    if "html" not in page.media_type and not looks_like_html(content):
        raise InputError(f"{url} is not a web page, plain text or a feed. Download it, and give the file.")
    return _extracted(url, content, url)


def _extracted(label: str, html: str, url: str | None) -> NewArticle:
    if (article := extract_article(html, url)) is None:
        raise InputError(f"{label} does not look like an article. If it is one, give its text.")
    return NewArticle(article.text, article.title, url)


def looks_like_html(content: str) -> bool:
    return bool(_HTML_START.match(content))


def _as_source(
    label: str, data: bytes, is_html: bool, url: str | None = None, content_type: str | None = None
) -> Source:
    if len(data) > MAX_MARKUP_BYTES:
        raise TooLargeError(f"{label} is above the limit of 5 MB. Give the text of one article.")
    content = decode(data)
    is_html = is_html or looks_like_html(content)
    if is_html or url:
        content = decode_page(data, content_type)
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(content):
            raise InputError(f"{label} is {kind}, which cannot be analysed. Save it as UTF-8 text or as HTML.")
    if not content.strip():
        raise InputError(f"{label} is empty. Give the text or HTML of an article.")
    # As in Python's text mode, so that an article has the same offsets whichever system saved it.
    content = re.sub("\r\n?", "\n", content)
    return Source(content, is_html, url)
