"""Reads and writes OPML, the list of subscriptions that feed readers exchange.

Readers' exports are often not well-formed, with a bare `&` in an address or markup in a description. An XML parser
refuses those, or in recovering drops feeds. So the `xmlUrl` attributes are found directly, and no entity is expanded.
"""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.articles import MAX_URL_CHARS
from prism_local.inputs.copies import host_of
from prism_local.text.decoding import decode_page

MAX_FEEDS = 2000

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*<opml\b", re.IGNORECASE)
_ADDRESS = re.compile(r"""\bxmlUrl\s*=\s*(?:"([^"<]*)"|'([^'<]*)')?""", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
"""XML's own. HTML's would make "§ion=2" of "&section=2"."""
_FEED_SCHEME = re.compile(r"^feed:(?://)?(https?://)?", re.IGNORECASE)


@dataclass(frozen=True)
class FeedList:
    urls: list[str]
    """HTTP and HTTPS addresses, each once, from outlines at any depth."""
    problems: list[str]
    """What was left out, and why."""


def is_opml(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() == ".opml" or bool(_ROOT.match(_markup(file.read(8192))))


def read_opml(data: bytes, name: str) -> FeedList:
    if len(data) > MAX_MARKUP_BYTES:
        raise TooLargeError(f"{name} is above the limit of 5 MB for a list of feeds.")
    text = _markup(data)
    if "<!ENTITY" in text:
        raise InputError(f"{name} defines XML entities, which could expand without limit. It was not read.")
    if not _ROOT.match(text):
        raise InputError(f"{name} is not OPML. In your feed reader, choose to export your subscriptions as OPML.")
    urls: dict[str, None] = {}
    problems = []
    for count, found in enumerate(_ADDRESS.finditer(text), 1):
        if count > MAX_FEEDS:
            raise TooLargeError(f"{name} lists more than the limit of {MAX_FEEDS:,} feeds.")
        if found.lastindex is None:
            problems.append(f"The address of feed {count} is not in quotation marks, so it was left out.")
        elif _is_web_address(url := _address(found[found.lastindex])):
            urls[url] = None
        elif url:  # Some readers give a folder an empty one.
            problems.append(f"{url[:80]!r} is not a web address, so it was left out.")
    if not urls:
        raise InputError(" ".join([f"{name} lists no feed.", *problems[:1]]))
    if "</opml" not in text.lower():
        problems.append(f"{name} is cut short, so some of its feeds may be missing.")
    return FeedList(list(urls), problems)


def write_opml(feeds: Iterable[tuple[str, str]]) -> str:
    """From each feed's title and address."""
    outlines = "".join(
        f'    <outline type="rss" text={_attribute(title)} title={_attribute(title)} xmlUrl={_attribute(url)}/>\n'
        for title, url in feeds
    )
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n  <head><title>prism-local</title></head>\n'
    return f"{head}  <body>\n{outlines}  </body>\n</opml>\n"


def _markup(data: bytes) -> str:
    return _COMMENT.sub("", decode_page(data))


def _address(value: str) -> str:
    url = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), value).strip()
    return _FEED_SCHEME.sub(lambda scheme: scheme[1] or "http://", url)


def _is_web_address(url: str) -> bool:
    is_whole = len(url) <= MAX_URL_CHARS and url.isprintable()
    return is_whole and url.lower().startswith(("http://", "https://")) and bool(host_of(url))


def _attribute(value: str) -> str:
    """In ASCII, so that it survives any terminal's encoding. XML cannot hold control characters at all."""
    printable = "".join(each if each.isprintable() else quote(each, errors="replace") for each in value)
    return quoteattr(printable).encode("ascii", "xmlcharrefreplace").decode()
