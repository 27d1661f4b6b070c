"""Reads the entries of an RSS or Atom feed, and finds the feed that a page announces."""

import io
import re
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urljoin, urlsplit

import feedparser

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES, Quotations
from prism_local.extraction.page import BLOCK_GAP, read_page
from prism_local.extraction.quotations import find_quotations
from prism_local.inputs.articles import NewArticle, storable
from prism_local.inputs.copies import address_key, digest
from prism_local.inputs.fetching import Download

_FIRST_TAG = re.compile(r"<!--.*?-->|<([A-Za-z][\w:]*)", re.DOTALL)
_LONG_ENTITY = re.compile("<!ENTITY[^>]{80}")
_MEDIA_DESCRIPTION = re.compile(r"<(/?)media:description(?:\s[^<>]*)?(?<!/)>")
"""feedparser would mix it with the entry's own text, though beside that it is only a picture's caption."""
_MARKUP = re.compile(r"<(?:br|/\w+)\s*/?>")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_ZERO_DAYS = {(1899, 12, 30), (1900, 1, 1), (1969, 12, 31), (1970, 1, 1)}
"""What spreadsheets, databases and Unix make of a missing date. Other systems' lie before `_FIRST_YEAR`."""
_FIRST_YEAR = 1800
_UTF_8 = {"content-type": "application/xml; charset=utf-8"}
"""Tells feedparser that the text is decoded already, whatever it declares."""


Marks = dict[str, str]
"""A hash of an entry's `id`, `link`, `title`, `text` and `time`, where it has them. They keep none of its words."""


@dataclass(frozen=True)
class Entry:
    title: str
    link: str | None
    """Only ever an HTTP or HTTPS address."""
    text: str
    """The feed's own: the whole article, a summary, or nothing."""
    quotations: Quotations
    date: str | None
    marks: Marks
    address_digest: str
    """Of its id and link alone, which is all that the library's first schema kept."""

    @cached_property
    def digest(self) -> str:
        """Names the entry as it is now."""
        return digest(str(sorted(self.marks.items())))

    def article(self) -> NewArticle:
        return NewArticle(self.text, self.title, self.link, quotations=self.quotations)


def announced_feed(page: Download) -> str | None:
    """The first in the page's links, unless that is only its readers' comments."""
    root = read_page(page.text).root
    base = _web_address(page.url, root.xpath("string(//base/@href)")) or page.url
    links = [
        link
        for link in root.iter("link")
        if "alternate" in link.get("rel", "").lower().split() and link.get("type", "").lower().startswith(_FEED_TYPES)
    ]
    links.sort(key=lambda link: "comments" in f"{link.get('title')} {link.get('href')}".lower())
    return next(filter(None, (_web_address(base, link.get("href")) for link in links)), None)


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
            io.BytesIO(_MEDIA_DESCRIPTION.sub(r"<\1media:about>", text).encode()),
            response_headers=_UTF_8,
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except (ValueError, OverflowError) as error:  # such as for a character reference past the end of Unicode
        raise InputError(f"{url} is a damaged feed: {error}.") from error
    if feed.bozo and not feed.entries:
        raise InputError(f"{url} is a damaged feed: {feed.bozo_exception}.")
    return [_entry(entry, url) for entry in feed.entries]


def _entry(entry: Any, url: str) -> Entry:
    title, _ = _plain(entry.get("title_detail"))
    own = max(map(_plain, [*entry.get("content", []), entry.get("summary_detail")]), key=lambda plain: len(plain[0]))
    about = entry.get("media_about") or ""
    text, quotations = own if own[0] else _plain({"type": "html" if _MARKUP.search(about) else "", "value": about})
    # An Atom id is only a name, though feedparser offers it as the link of an entry that has none.
    link = _web_address(url, entry.get("link")) if entry.get("links") or "://" in entry.get("link", "") else None
    published, updated = (_time(dict(entry).get(name)) for name in ("published_parsed", "updated_parsed"))
    id, place = entry.get("id"), link and f"{address_key(link)}#{urlsplit(link).fragment}"
    features = {"id": id or place, "link": place, "title": title, "text": text, "time": published}
    marks = {name: digest(storable(value))[:16] for name, value in features.items() if value}
    address = storable(f"{id or ''} {address_key(link) or ''}".strip() or f"{title} {text}")
    return Entry(title, link, text, quotations, (published or updated or "")[:10] or None, marks, digest(address))


def _time(parsed: time.struct_time | None) -> str | None:
    is_real = parsed and parsed.tm_year >= _FIRST_YEAR and parsed[:3] not in _ZERO_DAYS
    return time.strftime("%Y-%m-%d %H:%M:%S", parsed) if parsed and is_real else None


def _plain(detail: Any) -> tuple[str, Quotations]:
    if not detail or "html" not in detail["type"]:
        return detail["value"].strip() if detail else "", ()
    blocks = read_page(detail["value"]).blocks
    return BLOCK_GAP.join(block.text for block in blocks), find_quotations(blocks)


def _web_address(base: str, link: str | None) -> str | None:
    try:
        address = urljoin(base, link.strip()) if link else ""
    except ValueError:
        return None
    return address if address.lower().startswith(("http://", "https://")) else None
