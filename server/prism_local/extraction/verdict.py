"""Tells an article from a home, section, search, shop or login page, all of which also hold some prose.

What marks an article is running text: paragraph after paragraph. Elsewhere each paragraph stands alone under its own
link or heading. Metadata only lowers the bar, because many sites call every page an article and some call none.
"""

import re

from prism_local.extraction.page import HEADINGS, Block, Page, count_chars

MIN_CHARS = 50
MIN_UNMARKED_CHARS = 100
"""Without <article> or metadata, less than this is an error message or a notice."""
LONE_PARAGRAPH_CHARS = 400
"""A paragraph this long is running text by itself."""
NOTICE_CHARS = 600
"""The most that a login, search or error page has to say for itself."""
LONG_RUN_CHARS = 1500
MAX_BRIEF_PARAGRAPHS = 2
MIN_HEADLINE_CHARS = 25
MANY_HEADLINES = 10

_ARTICLE_SCHEMA = re.compile(r"schema\.org/\w*(?:Article|BlogPosting)\b")
_FRONT_PAGE = re.compile(r"https?://[^/?#]+/?(?:index\.\w+)?(?:#.*)?")
_BUY = re.compile(r"\badd to (?:cart|bag|basket|trolley)\b", re.IGNORECASE)
_NOTICE_TITLE = re.compile(
    r"(?:^|[|–—:-] )(?:(?:error )?40[34]|(?:page )?not found|access denied|just a moment|sign ?up|"
    r"(?:log|sign) ?in(?: to .*)?|search(?: results.*)?)(?:$|\W*[|–—:.] | - |\.\.\.| not found)",
    re.IGNORECASE,
)


def is_article(page: Page, body: list[Block], url: str | None) -> bool:
    prose = [block for block in body if block.is_prose]
    chars = count_chars(prose)
    if chars < MIN_CHARS:
        return False
    runs = _runs(page, set(prose))
    running = [count_chars(run) for run in runs if len(run) > 1 or count_chars(run) >= LONE_PARAGRAPH_CHARS]
    longest = max(running, default=0)
    mostly_running = sum(running) >= chars / 2
    is_brief = len(prose) <= MAX_BRIEF_PARAGRAPHS
    headlines = [block for block in page.blocks if block.link_share > 0.5 and len(block.text) >= MIN_HEADLINE_CHARS]

    is_front_page = bool(url and _FRONT_PAGE.fullmatch(url))
    if len(headlines) >= MANY_HEADLINES and (is_front_page or (chars < NOTICE_CHARS and _is_teaser(page, prose[0]))):
        return False
    if _is_declared_article(page):
        return mostly_running or is_brief or longest >= NOTICE_CHARS
    if _is_shop(page) or (chars < NOTICE_CHARS and _is_notice(page)):
        return False
    if longest >= LONG_RUN_CHARS:
        return True
    if _is_in_one_article(prose) and (mostly_running or (is_brief and len(headlines) < MANY_HEADLINES)):
        return mostly_running or len(page.root.findall(".//article")) == 1
    if _is_called_article(page) and mostly_running and longest >= NOTICE_CHARS:
        return True
    # A section's introduction is running text too, but the links to its stories outweigh it.
    stands_out = chars >= count_chars(headlines) / 2
    return chars >= MIN_UNMARKED_CHARS and stands_out and (mostly_running or (is_brief and not headlines))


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


def _is_teaser(page: Page, block: Block) -> bool:
    """Whether it stands right under a heading that links to another page."""
    above = page.blocks[max(0, page.blocks.index(block) - 1)]
    return above.element.tag in HEADINGS - {"h1"} and above.link_share > 0.5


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


def _is_notice(page: Page) -> bool:
    return bool(page.root.xpath("//input[@type='password']") or _NOTICE_TITLE.search(page.title or ""))
