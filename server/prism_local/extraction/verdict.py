"""Tells an article from a home, section, search, shop or login page, all of which also hold some prose.

What marks an article is running text: paragraph after paragraph. Elsewhere each paragraph stands alone under its own
link or heading. Metadata only lowers the bar, because many sites call every page an article and some call none.
"""

import re

from prism_local.extraction.furniture import find_teasers
from prism_local.extraction.notices import NOTICE_CHARS, asks_for_consent, is_login_or_error, may_be_an_appeal
from prism_local.extraction.page import HEADINGS, Block, Page, count_chars

MIN_CHARS = 50
MIN_UNMARKED_CHARS = 100
"""Without <article> or metadata, less than this is an error message or a notice."""
LONE_PARAGRAPH_CHARS = 400
"""A paragraph this long is running text by itself."""
LONG_RUN_CHARS = 1500
MAX_BRIEF_PARAGRAPHS = 2
MIN_HEADLINE_CHARS = 25
MANY_HEADLINES = 10
MIN_HEADLINE_WORDS = 4
MAX_BLOCKS_ABOVE_TEXT, MAX_LINKS_ABOVE_TEXT = 30, 3
"""Between a headline and its text lie the byline, the date, a picture and ways to share it."""

_ARTICLE_SCHEMA = re.compile(r"schema\.org/\w*(?:Article|BlogPosting)\b")
_FRONT_PAGE = re.compile(r"https?://[^/?#]+/?(?:index\.\w+)?(?:#.*)?")
_BUY = re.compile(r"\badd to (?:cart|bag|basket|trolley)\b", re.IGNORECASE)


def is_article(page: Page, body: list[Block], url: str | None, strict: bool) -> bool:
    """Without `strict`, a list or a few sentences under a headline will do."""
    prose = [block for block in body if block.is_prose]
    text = prose if strict else [block for block in body if block.is_prose or block.is_item]
    if count_chars(text) < MIN_CHARS or asks_for_consent(text):
        return False
    is_notice = is_login_or_error(page, text) or (strict and may_be_an_appeal(page, text))
    if not _is_declared_article(page) and (is_notice or _is_shop(page)):
        return False
    links = [block for block in page.blocks if block.link_share > 0.5 and len(block.text) >= MIN_HEADLINE_CHARS]
    is_teaser = text[0] in find_teasers(page)
    is_front_page = _FRONT_PAGE.fullmatch(url or "") or (is_teaser and count_chars(text) < NOTICE_CHARS)
    if is_front_page and len(links) >= MANY_HEADLINES:
        return False
    if count_chars(prose) >= MIN_CHARS and _is_running_text(page, prose, links):
        return True
    return not strict and not is_teaser and _has_headline(page, text, links)


def _is_running_text(page: Page, prose: list[Block], links: list[Block]) -> bool:
    chars, runs = count_chars(prose), _runs(page, set(prose))
    running = [count_chars(run) for run in runs if len(run) > 1 or count_chars(run) >= LONE_PARAGRAPH_CHARS]
    longest = max(running, default=0)
    mostly_running = sum(running) >= chars / 2
    is_brief = len(prose) <= MAX_BRIEF_PARAGRAPHS
    if _is_declared_article(page):
        return mostly_running or is_brief or longest >= NOTICE_CHARS
    if longest >= LONG_RUN_CHARS:
        return True
    if _is_in_one_article(prose) and (mostly_running or (is_brief and len(links) < MANY_HEADLINES)):
        return mostly_running or len(page.root.findall(".//article")) == 1
    if _is_called_article(page) and mostly_running and longest >= NOTICE_CHARS:
        return True
    # A section's introduction is running text too, but the links to its stories outweigh it.
    stands_out = chars >= count_chars(links) / 2
    return chars >= MIN_UNMARKED_CHARS and stands_out and (mostly_running or (is_brief and not links))


def _has_headline(page: Page, prose: list[Block], links: list[Block]) -> bool:
    """Whether the text stands right under a story's headline. A section's or a site's name is shorter than one."""
    if page.headline is None:
        return False
    top, first = page.blocks.index(page.headline), page.blocks.index(prose[0])
    between = set(page.blocks[top:first])
    if not 0 < len(between) <= MAX_BLOCKS_ABOVE_TEXT or len(between.intersection(links)) > MAX_LINKS_ABOVE_TEXT:
        return False
    is_sentence = len(page.headline.text.split()) >= MIN_HEADLINE_WORDS
    return is_sentence or not links or _is_in_one_article([page.headline, *prose])


def _runs(page: Page, prose: set[Block]) -> list[list[Block]]:
    """Groups the paragraphs that follow one another with no link to another story, and no new card, in between."""
    runs: list[list[Block]] = []
    after_link = after_heading = False
    for block in page.blocks:
        if block in prose:
            is_sibling = bool(runs) and runs[-1][-1].element.getparent() is block.element.getparent()
            if not runs or after_link or (after_heading and not is_sibling):
                runs.append([])
            runs[-1].append(block)
            after_link = after_heading = False
        else:
            after_link |= block.link_share > 0.5
            after_heading |= block.element.tag in HEADINGS
    return runs


def _is_called_article(page: Page) -> bool:
    return page.meta.get("og:type", "").lower().endswith("article")


def _is_declared_article(page: Page) -> bool:
    """Whether the page gives itself a date of publication, or marks up a single article."""
    schemas = [kind for kind in page.root.xpath("//@itemtype") if _ARTICLE_SCHEMA.search(kind)]
    return len(schemas) == 1 or bool(page.meta.get("article:published_time") or page.meta.get("datepublished"))


def _is_in_one_article(prose: list[Block]) -> bool:
    first, last = (set(block.element.xpath("ancestor-or-self::article")) for block in (prose[0], prose[-1]))
    return bool(first & last)


def _is_shop(page: Page) -> bool:
    if "product" in page.meta.get("og:type", "").lower():
        return True
    labels = (control.text_content() + control.get("value", "") for control in page.root.iter("button", "input", "a"))
    return not _is_called_article(page) and any(_BUY.search(label) for label in labels)
