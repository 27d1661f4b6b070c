"""Finds the parts of the body that the markup sets off as somebody else's words."""

import re
from itertools import groupby

from lxml.html import HtmlElement

from prism_local.extraction import Quotations
from prism_local.extraction.page import BLOCK_GAP, Block, count_chars

WRAPPER_SHARE = 0.8
"""A quotation that opens the body and holds this much of it only indents the article."""
MAX_DEPTH = 4
"""Of quotations within quotations. Deeper ones are part of those around them."""

_QUOTING_CLASS = re.compile(
    r"(?:^|\s)(?:(?:[\w-]*[_-])?block-?quote|tweet|(?:twitter|instagram|bluesky|mastodon|fb)-(?:tweet|embed|media|post))"
    r"(?:\s|$)",
    re.IGNORECASE,
)


def find_quotations(body: list[Block]) -> Quotations:
    """In the text that the blocks make."""
    if not body:
        return ()
    quoting = _quoting_ancestors(body[0].element.getroottree().getroot())
    outermost = {block: quoting[block.element] for block in body}
    opening = next((block for block in body if block.is_prose), body[0])
    while outermost[opening] and count_chars(filter(outermost.get, body)) >= WRAPPER_SHARE * count_chars(body):
        outermost = {block: around[1:] for block, around in outermost.items()}
    quotations, start = [], 0
    for around, blocks in groupby(body, lambda block: outermost[block][:1]):
        end = start + len(BLOCK_GAP.join(block.text for block in blocks))
        if around:
            quotations.append((start, end))
        start = end + len(BLOCK_GAP)
    return tuple(quotations)


def _quoting_ancestors(root: HtmlElement) -> dict[HtmlElement, tuple[HtmlElement, ...]]:
    """For each element, the quotations that it is or lies in, the outermost first."""
    found: dict[HtmlElement, tuple[HtmlElement, ...]] = {}
    for element in root.iter():
        around = found.get(element.getparent(), ())
        is_quoting = element.tag == "blockquote" or _QUOTING_CLASS.search(element.get("class", ""))
        found[element] = (*around, element)[:MAX_DEPTH] if is_quoting else around
    return found
