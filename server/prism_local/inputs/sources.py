"""Reads the article in a file, at a URL or on standard input, or the several of a Nexis export."""

import io
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES, extract_article
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.kinds import HEAD_BYTES, unread_kind
from prism_local.inputs.nexis import is_nexis, split_nexis
from prism_local.inputs.word import is_word, read_word
from prism_local.text.decoding import decode, decode_page

if TYPE_CHECKING:
    from prism_local.inputs.fetching import Download

MAX_FILE_BYTES = 50 * 1024 * 1024
"""For a Word document, which may hold pictures, and for an export of many articles."""
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_COVER_BYTES = 1024 * 1024
"""A Nexis export's cover page lists every article, and its first article must end within this."""
_BINARY = re.compile("[\0-\x08]")
_ZIP = b"PK\x03\x04"
_SAVE_AS = "Save it as a Word Document (.docx), as HTML or as UTF-8 text."
_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_HTML_START = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|(?:html|head|meta|title|body|main|article|section|header|nav|div|h1|h2|p)[\s>])",
    re.IGNORECASE,
)
_HEADLINE = re.compile(r"\s*(?:#+ +)?(\w.{0,150}[^\s.,;:]) *\n\s*\n\s*\S")
"""A short line with no full stop, above a blank one: a single line end may be a wrapped paragraph's."""


class NotArticleError(InputError):
    """The page was read, and holds no article."""


@dataclass(frozen=True)
class Source:
    content: str
    is_html: bool
    url: str | None = None
    title: str | None = None
    outlet: str | None = None
    date: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    """What else an export says of the article."""


def read_source(name: str) -> Source:
    source, *others = read_sources(name)
    if others:
        advice = "Give it to `prism-local batch` or `prism-local library add` as a file."
        raise InputError(f"{_label(name)} is a Nexis export of {len(others) + 1} articles. {advice}")
    return source


def read_sources(name: str) -> list[Source]:
    if name == "-":
        return _as_sources(_label(name), sys.stdin.buffer.read(MAX_FILE_BYTES + 1), is_html=False)
    if name.lower().startswith(("http://", "https://")):
        from prism_local.inputs.fetching import download  # Files have no use for an HTTP client.

        page = download(name, MAX_MARKUP_BYTES)
        _check_size(name, page.body)
        return _as_sources(name, page.body, page.media_type in _HTML_TYPES, name, page.headers.get("Content-Type"))
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        advice = "Give a file, an address that starts with http:// or https://, or - for standard input."
        raise InputError(f"Cannot read {name}: {error.strerror}. {advice}") from error
    return _as_sources(name, data, is_html=Path(name).suffix.lower() in HTML_SUFFIXES)


def read_article(name: str) -> NewArticle:
    """The article in a file, at a URL or on standard input."""
    source = read_source(name)
    if source.is_html:
        return _extracted(_label(name), source.content, source.url)
    is_file = name != "-" and not source.url
    title = source.title or (file_title(name, source.content) if is_file else None)
    return NewArticle(source.content, title, source.url, date=source.date, outlet=source.outlet)


def is_document(path: Path) -> bool:
    """Whether it is a Word document or a Nexis export. A table may hold the latter's text in its cells."""
    with path.open("rb") as file:
        head = file.read(_COVER_BYTES)
        if head.startswith(_ZIP):
            return is_word(file)
    return path.suffix.lower() == ".txt" and is_nexis(_unix_lines(decode(head)))


def file_title(name: str, text: str) -> str:
    """For a file that declares none: its first line if that stands as a headline, and otherwise its name."""
    headline = _HEADLINE.match(text)
    return headline[1] if headline else Path(name).stem


def downloaded_article(url: str, page: "Download", strict: bool = False) -> NewArticle:
    _check_size(url, page.body)
    content = page.text
    if page.media_type == "text/plain" and not looks_like_html(content):
        return NewArticle(content, url=url)
    if "html" not in page.media_type and not looks_like_html(content):
        raise InputError(f"{url} is not a web page, plain text or a feed. Download it, and give the file.")
    return _extracted(url, content, url, strict)


def looks_like_html(content: str) -> bool:
    return bool(_HTML_START.match(content))


def _extracted(label: str, html: str, url: str | None, strict: bool = False) -> NewArticle:
    if (article := extract_article(html, url, strict=strict)) is None:
        raise NotArticleError(f"{label} does not look like an article. If it is one, give its text.")
    return NewArticle(article.text, article.title, url, quotations=article.quotations)


def _as_sources(
    label: str, data: bytes, is_html: bool, url: str | None = None, content_type: str | None = None
) -> list[Source]:
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{label} is above the limits: 5 MB, or 50 MB for a Word document or a Nexis export.")
    if kind := unread_kind(data[:HEAD_BYTES]):
        raise InputError(f"{label} is {kind}, which cannot be read. {_SAVE_AS}")
    if data.startswith(_ZIP) and is_word(io.BytesIO(data)):
        paragraphs, is_titled = read_word(label, data)
        title, content = paragraphs[0] if is_titled else None, "\n\n".join(paragraphs[is_titled:])
        return _exported("\n\n".join(paragraphs)) or [_one(label, Source(content, False, url, title))]
    content = decode(data)
    is_html = is_html or looks_like_html(content)
    # As in Python's text mode, so that an article has the same offsets whichever system saved it.
    content = _unix_lines(decode_page(data, content_type) if is_html or url else content)
    if len(_BINARY.findall(content)) > max(1, len(content) / 100):  # Exports leave a stray NUL in text.
        raise InputError(f"{label} is a binary file, which cannot be read. {_SAVE_AS}")
    content = content.replace("\0", " ")
    if not is_html and (articles := _exported(content)):
        return articles
    _check_size(label, data)
    return [_one(label, Source(content, is_html, url))]


def _exported(text: str) -> list[Source]:
    articles = split_nexis(text) if is_nexis(text) else ()
    return [Source(each.text, False, None, each.title, each.outlet, each.date, each.fields) for each in articles]


def _one(label: str, source: Source) -> Source:
    if not source.content.strip():
        raise InputError(f"{label} is empty. Give the text or HTML of an article.")
    return source


def _check_size(label: str, data: bytes) -> None:
    if len(data) > MAX_MARKUP_BYTES:
        raise TooLargeError(f"{label} is above the limit of 5 MB. Give the text of one article.")


def _label(name: str) -> str:
    return "Standard input" if name == "-" else name


def _unix_lines(text: str) -> str:
    return re.sub("\r\n?", "\n", text)
