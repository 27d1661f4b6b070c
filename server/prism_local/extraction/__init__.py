"""Finds the article in a web page. `docs/extraction.md` explains the steps."""

from dataclasses import dataclass

from prism_local.errors import TooLargeError

MAX_MARKUP_BYTES = 5 * 1024 * 1024

Quotations = tuple[tuple[int, int], ...]
"""The start and end in a text of each block quotation and embedded post, in order."""


@dataclass(frozen=True)
class Article:
    text: str
    """The paragraphs as the page shows them, separated by a blank line."""
    title: str | None
    quotations: Quotations = ()


def check_markup_size(html: str | bytes) -> None:
    size = len(html.encode("utf-8", "replace") if isinstance(html, str) else html)
    if size > MAX_MARKUP_BYTES:
        raise TooLargeError("The page is above the limit of 5 MB of markup. Give the article's text instead.")


def extract_article(html: str | bytes, url: str | None = None, *, strict: bool = False) -> Article | None:
    """The article in `html`, or None if it holds none. `url` is a hint, and is never fetched.

    It leans toward reading a page, since somebody asked. `strict` is for one that nobody has seen, as from a feed.
    """
    check_markup_size(html)
    # These load lxml and trafilatura, which plain text has no use for.
    from prism_local.extraction.body import select_body
    from prism_local.extraction.page import BLOCK_GAP, read_page
    from prism_local.extraction.quotations import find_quotations
    from prism_local.extraction.verdict import is_article
    from prism_local.text.decoding import decode_page

    page = read_page(decode_page(html) if isinstance(html, bytes) else html)
    body = select_body(page)
    if not is_article(page, body, url, strict):
        return None
    return Article(BLOCK_GAP.join(block.text for block in body), page.title, find_quotations(body))
