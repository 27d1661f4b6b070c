"""Reads the entries of an RSS or Atom feed."""

import io
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

import feedparser

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.extraction.page import read_page
from prism_local.inputs.articles import storable
from prism_local.inputs.copies import address_key, digest
from prism_local.inputs.fetching import Download

_FIRST_TAG = re.compile(r"<!--.*?-->|<([A-Za-z][\w:]*)", re.DOTALL)
_LONG_ENTITY = re.compile("<!ENTITY[^>]{80}")
_UTF_8 = {"content-type": "application/xml; charset=utf-8"}
"""Tells feedparser that the text is decoded already, whatever it declares."""


@dataclass(frozen=True)
class Entry:
    digest: str
    """Names the entry within its feed, and keeps none of its words."""
    title: str
    link: str | None
    """Only ever an HTTP or HTTPS address."""
    text: str
    """The feed's own: the whole article, a summary, or nothing."""
    date: str | None


def is_feed(text: str) -> bool:
    """By its first element, as servers give feeds every media type."""
    tags = (match[1] for match in _FIRST_TAG.finditer(text[:8192]) if match[1])
    return next(tags, "").rpartition(":")[2].lower() in ("rss", "feed", "rdf")


def read_entries(page: Download) -> list[Entry]:
    text, url = page.text, page.url
    if len(page.body) > MAX_MARKUP_BYTES:
        raise TooLargeError(f"{url} is above the limit of 5 MB for a feed.")
    if not is_feed(text):
        raise InputError(f"{url} is not an RSS or Atom feed. Check the address.")
    if _LONG_ENTITY.search(text):
        raise InputError(f"{url} defines long XML entities, which could expand without limit. It was not read.")
    try:
        # Given bytes rather than a stream, feedparser would try them as a file name.
        feed = feedparser.parse(
            io.BytesIO(text.encode()), response_headers=_UTF_8, resolve_relative_uris=False, sanitize_html=False
        )
    except (ValueError, OverflowError) as error:  # such as for a character reference past the end of Unicode
        raise InputError(f"{url} is a damaged feed: {error}.") from error
    if feed.bozo and not feed.entries:
        raise InputError(f"{url} is a damaged feed: {feed.bozo_exception}.")
    return [_entry(entry, url) for entry in feed.entries]


def _entry(entry: Any, url: str) -> Entry:
    title = _plain(entry.get("title_detail"))
    text = max(map(_plain, [*entry.get("content", []), entry.get("summary_detail")]), key=len)
    # An Atom id is only a name, though feedparser offers it as the link of an entry that has none.
    link = _web_address(url, entry.get("link")) if entry.get("links") or "://" in entry.get("link", "") else None
    date = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    name = storable(f"{entry.get('id') or ''} {address_key(link) or ''}".strip() or f"{title} {text}")
    return Entry(digest(name), title, link, text, time.strftime("%Y-%m-%d", date) if date else None)


def _plain(detail: Any) -> str:
    if not detail or "html" not in detail.type:
        return detail.value.strip() if detail else ""
    return "\n\n".join(block.text for block in read_page(detail.value).blocks)


def _web_address(base: str, link: str | None) -> str | None:
    try:
        address = urljoin(base, link.strip()) if link else ""
    except ValueError:
        return None
    return address if address.lower().startswith(("http://", "https://")) else None
