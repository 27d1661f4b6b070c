"""Chooses the blocks that make up the article's body.

trafilatura rewrites the text that it finds, so it only votes: the text returned is always that of the page's own
blocks, in their order, which lets the extension find each sentence again.
"""

import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

from lxml.html import HtmlElement

from prism_local.extraction.page import HEADINGS, Block, Page, count_chars

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we do not use, warns that SOCKS is missing.
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

MAX_TRAFILATURA_ELEMENTS = 30_000
MAX_TRAFILATURA_NESTING = 2_000_000
"""It takes minutes on some pages past either, so there the commonest kind of paragraph is taken for the body."""
MIN_SHARED_TRIGRAMS = 0.7
MAX_LINK_SHARE = 0.8
MAX_APPENDIX_SHARE = 0.2
MAX_LABEL_WORDS = 6
INSET_WEIGHT = 0.25
"""A post may quote or list more than it says, and its own paragraphs are still the ordinary ones."""

_WORD = re.compile(r"\w+")
_FURNITURE_TAGS = {"aside", "button", "dialog", "figcaption", "footer", "nav"}
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:captions?|credits?|byline|bio|authors?|newsletters?|promo|related|recirc\w*|comments?|share|sharing|"
    r"advert\w*|cookies?|consent|breadcrumbs?|pull-?quote|timestamp|disclaimer|signup|sign-up|donat\w+)(?![a-z])"
)
_WORD_BOUNDARY_IN_NAME = re.compile(r"(?<=[a-z])(?=[A-Z])")


class _Style(NamedTuple):
    tag: str
    classes: str | None
    parent_tag: str
    parent_classes: str | None


def select_body(page: Page) -> list[Block]:
    voted = _vote(page)
    furniture = _furniture(page, voted)
    headline = _words(page.title or "")
    candidates = [block for block in page.blocks if not _is_signpost(block) and not _is_headline(block, headline)]
    paragraphs = _main_style([block for block in candidates if block in voted])
    if not paragraphs:
        return []
    clutter = {block for block in page.blocks if block.element in furniture} | _teasers(page)
    clutter -= set(paragraphs)
    eligible = [block for block in candidates if block not in clutter]
    body = _complete(eligible, voted, paragraphs)
    return _trim(_without_echoes(_without_appendix(body, paragraphs), paragraphs), _style(paragraphs[0]))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).lower()))


def _trigrams(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _vote(page: Page) -> set[Block]:
    """The blocks whose text trafilatura takes for the article's."""
    if page.root.xpath("count(//*)") > MAX_TRAFILATURA_ELEMENTS or page.nesting > MAX_TRAFILATURA_NESTING:
        return set(_main_style([block for block in page.blocks if not _is_signpost(block)]))
    document = bare_extraction(deepcopy(page.root), include_comments=False)
    if not isinstance(document, Document):
        return set()
    # Whole lines identify short blocks, and trigrams those that it cut or joined.
    lines = {"".join(_words("".join(line.itertext()))) for line in document.body.iter("p", "head", "item", "quote")}
    lines |= {"".join(_words(text)) for text in document.body.itertext()}
    found = set(_trigrams(_words(" ".join(document.body.itertext()))))
    voted = set()
    for block in page.blocks:
        words = _words(block.text)
        trigrams = _trigrams(words)
        shared = sum(trigram in found for trigram in trigrams)
        if words and ("".join(words) in lines or shared >= max(4, MIN_SHARED_TRIGRAMS * len(trigrams))):
            voted.add(block)
    return voted


def _furniture(page: Page, voted: set[Block]) -> set[HtmlElement]:
    """The elements in captions, bylines, promotions and the like."""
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
    return furniture


def _is_furniture(element: HtmlElement) -> bool:
    names = " ".join(element.get(name, "") for name in ("class", "id", "data-testid", "data-component"))
    return element.tag in _FURNITURE_TAGS or bool(
        _FURNITURE_NAME.search(_WORD_BOUNDARY_IN_NAME.sub(" ", names).lower())
    )


def _is_signpost(block: Block) -> bool:
    """A link to another story, bare or after a label such as "Read more:"."""
    return block.link_share > MAX_LINK_SHARE or (block.link_share > 0.5 and not block.ends_sentence)


def _teasers(page: Page) -> set[Block]:
    """Linked headings, each with the summary under it."""
    pairs = (pair for pair in pairwise(page.blocks) if pair[0].element.tag in HEADINGS and pair[0].link_share > 0.4)
    return {block for pair in pairs for block in pair}


def _is_headline(block: Block, headline: tuple[str, ...]) -> bool:
    return block.element.tag == "h1" or _words(block.text) == headline


def _style(block: Block) -> _Style:
    element, parent = block.element, block.element.getparent()
    outer = element if parent is None else parent
    return _Style(element.tag, element.get("class"), outer.tag, outer.get("class"))


def _main_style(blocks: list[Block]) -> list[Block]:
    """The prose that is marked up like most of the prose: the article's ordinary paragraphs."""
    groups = defaultdict(list)
    for block in blocks:
        if block.is_prose:
            groups[_style(block)].append(block)

    def weight(group: list[Block]) -> float:
        is_inset = group[0].element.xpath("ancestor-or-self::blockquote | self::li")
        return count_chars(group) * (INSET_WEIGHT if is_inset else 1)

    return max(groups.values(), key=weight, default=[])


def _complete(blocks: list[Block], voted: set[Block], paragraphs: list[Block]) -> list[Block]:
    """Adds the paragraphs and quotations that trafilatura passed over, as it does in live blogs and after adverts."""
    style = _style(paragraphs[0])
    container = _common_ancestor(paragraphs)
    # A bare <p> in a bare <div> says too little to be followed outside the paragraphs' own container.
    if style.classes or style.parent_classes:
        container = next(iter(container.xpath("ancestor-or-self::article[1]")), container)
    inside = set(container.iter())
    among = blocks[blocks.index(paragraphs[0]) : blocks.index(paragraphs[-1])]
    quoted = {block for block in among if block.is_prose and block.element.xpath("ancestor-or-self::blockquote")}
    return [
        block
        for block in blocks
        if block in voted or block in quoted or (block.is_prose and block.element in inside and _style(block) == style)
    ]


def _common_ancestor(blocks: list[Block]) -> HtmlElement:
    around_last = set(blocks[-1].element.iterancestors())
    return next((outer for outer in blocks[0].element.iterancestors() if outer in around_last), blocks[0].element)


def _without_appendix(blocks: list[Block], paragraphs: list[Block]) -> list[Block]:
    """Drops the little that follows the paragraphs' container: teasers, appeals and the author's biography."""
    inside = set(_common_ancestor(paragraphs).iter())
    end = max(i for i, block in enumerate(blocks) if block.element in inside) + 1
    return blocks[:end] if count_chars(blocks[end:]) < MAX_APPENDIX_SHARE * count_chars(blocks) else blocks


def _trim(blocks: list[Block], style: _Style) -> list[Block]:
    """Drops the dates, labels and orphaned headings before the first sentence and after the last."""
    sentences = [
        i
        for i, block in enumerate(blocks)
        if block.is_prose or (_style(block) == style and len(block.text.split()) > MAX_LABEL_WORDS)
    ]
    start, end = sentences[0], sentences[-1]
    while blocks[end].text.endswith(":") or blocks[end].element.tag == "li":
        if end + 1 == len(blocks) or blocks[end + 1].element.tag != "li":
            break
        end += 1
    return blocks[start : end + 1]


def _without_echoes(blocks: list[Block], paragraphs: list[Block]) -> list[Block]:
    """Drops standfirsts that repeat a paragraph of the body, and pull quotes that repeat a part of one."""
    ordinary = set(paragraphs)
    said = {_words(block.text) for block in paragraphs}
    phrases = {trigram for words in said for trigram in _trigrams(words)}

    def is_echo(block: Block) -> bool:
        words = _words(block.text)
        if words in said:
            return True
        is_repeated = len(words) > MAX_LABEL_WORDS and phrases.issuperset(_trigrams(words))
        return is_repeated and bool(block.element.xpath("ancestor-or-self::blockquote[not(.//a)]"))

    return [block for block in blocks if block in ordinary or not is_echo(block)]
