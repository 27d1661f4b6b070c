"""Knows the pages that stand in for an article: logins, errors, requests for consent and other notices."""

import re

from prism_local.extraction.page import Block, Page, count_chars

NOTICE_CHARS = 600
"""The most that a login, search or error page has to say for itself."""
CONSENT_CHARS = 4000
"""The same for a request for consent, which the law makes longer."""
APPEAL_CHARS = 1500
"""The same for a page that asks the reader to pay, to register or to prove that they are human."""

_TITLE = re.compile(
    r"(?:^|[|–—:-] )(?:(?:error )?40[34]|(?:page )?not found|access denied|just a moment|sign ?up|"
    r"(?:log|sign) ?in(?: to .*)?|search(?: results.*)?)(?:$|\W*[|–—:.] | - |\.\.\.| not found)",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”')
_TO_THE_READER = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Yy]our?|[Pp]lease)\b")
_WE_TRACK = re.compile(
    r"\b(?:we|our partners|this (?:web)?site)\b[^.]{0,80}\b(?:use|stor|set|plac|process|access)\w*\b[^.]{0,80}"
    r"\b(?:cookies|personal data|(?:on|from) (?:a|your) device)",
    re.IGNORECASE,
)


def is_login_or_error(page: Page, prose: list[Block]) -> bool:
    if count_chars(prose) >= NOTICE_CHARS:
        return False
    return bool(page.root.xpath("//input[@type='password']") or _TITLE.search(page.title or ""))


def asks_for_consent(prose: list[Block]) -> bool:
    """An article about cookies speaks of others, or quotes them. The notice says "we" and "you"."""
    if count_chars(prose) > CONSENT_CHARS:
        return False
    return any(_WE_TRACK.search(_own_words(block)) for block in prose[:3]) and _addresses_the_reader(prose)


def may_be_an_appeal(page: Page, prose: list[Block]) -> bool:
    """So may a short column, which is why only a page that nobody asked for is refused on this ground."""
    if count_chars(prose) <= APPEAL_CHARS and _addresses_the_reader(prose):
        return True
    # Consent is asked for in the reader's language, and most languages say "cookie".
    speaks_of_cookies = any("cookie" in block.text.lower() for block in prose[:3])
    return speaks_of_cookies and count_chars(prose) <= CONSENT_CHARS and bool(page.root.xpath("//form"))


def _addresses_the_reader(prose: list[Block]) -> bool:
    return count_chars(block for block in prose if _TO_THE_READER.search(_own_words(block))) > count_chars(prose) / 2


def _own_words(block: Block) -> str:
    return _QUOTATION.sub("", block.text)
