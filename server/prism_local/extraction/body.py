"""Chooses the blocks that make up the article's body.

trafilatura rewrites the text that it finds, so it only votes: the text returned is always that of the page's own
blocks, in their order, which lets the extension find each sentence again.
"""

import re
import unicodedata
import warnings
from collections import defaultdict
from copy import deepcopy
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from prism_local.extraction.furniture import find_furniture, find_teasers, is_signpost
from prism_local.extraction.page import HEADINGS, Block, Page, count_chars

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we do not use, warns that SOCKS is missing.
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

MAX_TRAFILATURA_ELEMENTS = 30_000
MAX_TRAFILATURA_NESTING = 2_000_000
"""It takes minutes on some pages past either, so there the commonest kind of paragraph is taken for the body."""
MIN_SHARED_TRIGRAMS = 0.7
MAX_APPENDIX_SHARE = 0.2
MAX_LABEL_WORDS = 6
MIN_LEAD_WORDS = 10
BRIEF_CHARS = 250
"""Where it finds less, trafilatura may have preferred the teasers beside a brief, or passed over a list."""
INSET_WEIGHT = 0.25
"""A post may quote or list more than it says, and its own paragraphs are still the ordinary ones."""

_WORD = re.compile(r"\w+")


class _Style(NamedTuple):
    tag: str
    classes: str | None
    parent_tag: str
    parent_classes: str | None


def select_body(page: Page) -> list[Block]:
    voted, teasers = _vote(page), find_teasers(page)
    if count_chars(prose := {block for block in voted - teasers if block.is_prose}) < BRIEF_CHARS:
        voted |= _under_headline(page, prose)
    headline = _words(page.title or "")
    candidates = [block for block in page.blocks if not is_signpost(block) and not _is_headline(block, headline)]
    paragraphs = _ordinary([block for block in candidates if block in voted], teasers)
    if not paragraphs:
        return []
    clutter = (find_furniture(page, voted) | teasers) - set(paragraphs)
    eligible = [block for block in candidates if block not in clutter]
    body = _without_appendix(_complete(eligible, voted, paragraphs), paragraphs)
    body = _trim(_without_echoes(body, paragraphs), paragraphs[0])
    return _without_echoes([*_lead(page, set(eligible), body[0]), *body], body)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).lower()))


def _trigrams(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _vote(page: Page) -> set[Block]:
    """The blocks whose text trafilatura takes for the article's."""
    if page.root.xpath("count(//*)") > MAX_TRAFILATURA_ELEMENTS or page.nesting > MAX_TRAFILATURA_NESTING:
        return set(_ordinary([block for block in page.blocks if not is_signpost(block)], find_teasers(page)))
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


def _under_headline(page: Page, known: set[Block]) -> set[Block]:
    """The stretch of text below the headline, up to the next link: from the first `known` block, if there is one."""
    below = page.blocks[page.blocks.index(page.headline) + 1 :] if page.headline else []
    starts = known or {block for block in below if block.is_prose or block.is_item}
    return set(takewhile(lambda block: not is_signpost(block), dropwhile(lambda block: block not in starts, below)))


def _is_headline(block: Block, headline: tuple[str, ...]) -> bool:
    return block.element.tag == "h1" or _words(block.text) == headline


def _style(block: Block) -> _Style:
    element, parent = block.element, block.element.getparent()
    outer = element if parent is None else parent
    return _Style(element.tag, element.get("class"), outer.tag, outer.get("class"))


def _ordinary(blocks: list[Block], teasers: set[Block]) -> list[Block]:
    """The article's ordinary paragraphs: the prose that is marked up like most of the prose, or else its list."""
    groups = defaultdict(list)
    for block in [block for block in blocks if block.is_prose] or [block for block in blocks if block.is_item]:
        groups[_style(block)].append(block)

    def weight(group: list[Block]) -> float:
        is_inset = group[0].element.xpath("ancestor-or-self::blockquote | self::li")
        return count_chars(block for block in group if block not in teasers) * (INSET_WEIGHT if is_inset else 1)

    # A list under the headline is the article if all the prose is teasers.
    if groups and not any(map(weight, groups.values())):
        return _ordinary([block for block in blocks if block not in teasers], teasers)
    paragraphs = max(groups.values(), key=weight, default=[])
    # Cards below the article may be marked up like it. Those in its midst are the posts of a live blog.
    parents = {block.element.getparent() for block in paragraphs if block not in teasers}
    while paragraphs and paragraphs[-1].element.getparent() not in parents:
        paragraphs.pop()
    return paragraphs


def _complete(blocks: list[Block], voted: set[Block], paragraphs: list[Block]) -> list[Block]:
    """Adds what trafilatura passed over, as it does in live blogs and lists, and after adverts."""
    style = _style(paragraphs[0])
    container = _common_ancestor(paragraphs)
    # A bare <p> in a bare <div> says too little to be followed outside the paragraphs' own container.
    if style.classes or style.parent_classes:
        container = next(iter(container.xpath("ancestor-or-self::article[1]")), container)
    inside = set(container.iter())
    found = voted | {block for block in blocks if block.is_prose and block.element in inside and _style(block) == style}
    among = blocks[blocks.index(paragraphs[0]) : blocks.index(paragraphs[-1]) + 1]
    found |= {block for block in among if block.is_prose and block.element.xpath("ancestor-or-self::blockquote[1]")}
    found |= {
        heading
        for heading, below in pairwise(blocks)
        if below in found
        and below.is_prose
        and heading.element.tag in HEADINGS
        and heading.element.getnext() is below.element
    }
    lists = {block.element.getparent() for block in found if block.is_item}
    return [block for block in blocks if block in found or (block.is_item and block.element.getparent() in lists)]


def _lead(page: Page, eligible: set[Block], first: Block) -> list[Block]:
    """The paragraphs that run from below the headline into `first`. trafilatura drops them if they are a "teaser"."""
    start, end = page.blocks.index(page.headline or first) + 1, page.blocks.index(first)
    parent = first.element.getparent()

    def runs_on(block: Block) -> bool:
        # A standfirst or a caption has both a class and a wrapper of its own.
        is_alike = _style(block)[:2] == _style(first)[:2] or parent in (block.element, block.element.getparent())
        return is_alike and block.ends_sentence and len(block.text.split()) >= MIN_LEAD_WORDS and block in eligible

    # Labels, such as "Advertisement", may stand between them.
    above = (block for block in reversed(page.blocks[start:end]) if block.is_prose or block.link_share > 0.5)
    return list(takewhile(runs_on, above))[::-1]


def _common_ancestor(blocks: list[Block]) -> HtmlElement:
    around_last = set(blocks[-1].element.iterancestors())
    return next((outer for outer in blocks[0].element.iterancestors() if outer in around_last), blocks[0].element)


def _without_appendix(blocks: list[Block], paragraphs: list[Block]) -> list[Block]:
    """Drops the little that follows the paragraphs' container: teasers, appeals and the author's biography."""
    inside = set(_common_ancestor(paragraphs).iter())
    end = max(i for i, block in enumerate(blocks) if block.element in inside) + 1
    return blocks[:end] if count_chars(blocks[end:]) < MAX_APPENDIX_SHARE * count_chars(blocks) else blocks


def _trim(blocks: list[Block], ordinary: Block) -> list[Block]:
    """Drops the dates, labels and orphaned headings before the first sentence and after the last."""
    style = _style(ordinary)

    def is_text(block: Block) -> bool:
        return block.is_prose or (
            _style(block) == style and (block.is_item or len(block.text.split()) > MAX_LABEL_WORDS)
        )

    sentences = [i for i, block in enumerate(blocks) if is_text(block)]
    start, end = sentences[0], sentences[-1]
    while end + 1 < len(blocks) and _is_listed_after(blocks[end], blocks[end + 1]):
        end += 1
    return blocks[start : end + 1]


def _is_listed_after(text: Block, block: Block) -> bool:
    """Whether `block` opens or continues a list that belongs to `text`."""
    if block.element.tag != "li":
        return False
    is_beside = block.element.getparent().getparent() is text.element.getparent()
    return text.element.tag == "li" or text.text.endswith(":") or (is_beside and block.is_item)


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
