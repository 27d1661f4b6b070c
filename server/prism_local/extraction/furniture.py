"""Finds what stands among an article's paragraphs and is no part of it."""

import re
from collections import Counter
from itertools import pairwise

from lxml.html import HtmlElement

from prism_local.extraction.page import HEADINGS, Block, Page

MAX_LINK_SHARE = 0.8
MAX_TEASER_CHARS = 400
"""A longer paragraph under a linked heading is an item of a review or a ranking."""

_FURNITURE_TAGS = {"aside", "button", "dialog", "figcaption", "footer", "nav"}
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:captions?|credits?|byline|bio|authors?|newsletters?|promo|related|recirc\w*|comments?|share|sharing|"
    r"advert\w*|cookies?|consent|breadcrumbs?|pull-?quote|timestamp|disclaimer|signup|sign-up|donat\w+)(?![a-z])"
)
_WORD_BOUNDARY_IN_NAME = re.compile(r"(?<=[a-z])(?=[A-Z])")


def find_furniture(page: Page, voted: set[Block]) -> set[Block]:
    """Captions, bylines, promotions and the like. `voted` is a first guess at the body."""
    weight: Counter[HtmlElement] = Counter()
    for block in voted:
        weight[block.element] += len(block.text)
    elements = list(page.root.iter())
    # Only what holds a block matters, and most of a page's elements hold none.
    holders = {block.element for block in page.blocks}
    for element in reversed(elements[1:]):
        if element in holders:
            weight[element.getparent()] += weight[element]
            holders.add(element.getparent())
    furniture = set()
    for element in filter(holders.__contains__, elements):
        # Wrappers of the whole article have names such as "has-comments", so only a minor part can be furniture.
        is_minor = weight[element] < weight[page.root] / 3
        if element.getparent() in furniture or (is_minor and _is_furniture(element)):
            furniture.add(element)
    return {block for block in page.blocks if block.element in furniture}


def is_signpost(block: Block) -> bool:
    """A link to another story, bare or after a label such as "Read more:"."""
    return block.link_share > MAX_LINK_SHARE or (block.link_share > 0.5 and not block.ends_sentence)


def find_teasers(page: Page) -> set[Block]:
    """Headings that link to other stories, and the summary that shares a card with each."""
    teasers = set()
    for heading, below in pairwise(page.blocks):
        if heading.element.tag in HEADINGS and heading.link_share > 0.4 and heading is not page.headline:
            teasers.add(heading)
            card = heading.element.xpath("ancestor::*[position() <= 3]")
            if len(below.text) <= MAX_TEASER_CHARS and not set(card).isdisjoint(below.element.iterancestors()):
                teasers.add(below)
    return teasers


def _is_furniture(element: HtmlElement) -> bool:
    names = " ".join(element.get(name, "") for name in ("class", "id", "data-testid", "data-component"))
    return element.tag in _FURNITURE_TAGS or bool(
        _FURNITURE_NAME.search(_WORD_BOUNDARY_IN_NAME.sub(" ", names).lower())
    )
