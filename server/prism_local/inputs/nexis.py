"""Splits a Nexis export into its articles.

The classic text export opens each with "1 of 20 DOCUMENTS", then gives the outlet, the date, the headline and fields
such as "BYLINE:". Nexis Uni's gives the headline, the outlet, the date and the fields, then "Body", and closes with
"End of Document". Both may have a cover page. The R packages LexisNexisTools and tm.plugin.lexisnexis read the same.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

_START = re.compile(r"^[ \t]*(?:FOCUS - )?\d+ of \d+ DOCUMENTS?[ \t]*$", re.MULTILINE)
_END = re.compile(r"^[ \t]*End of Document[ \t]*$", re.MULTILINE)
_BODY = re.compile(r"^[ \t]*Body[ \t]*$", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\s*\n")
# Only these, since a transcript's "SMITH:" looks the same.
_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|HEADLINE|EDITION|SERIES|NAME|GUESTS|ANCHORS|SHOW):\s*(.*)",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r"\s*(?:(?:LOAD-DATE|Load-Date|LANGUAGE|GRAPHIC|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|URL):\s|"
    r"(?:Classification|Graphic)\s*$)"
)
_COPYRIGHT = re.compile(r"\s*Copyright\b")
_DATE = re.compile(r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:(\d\d?), )?(\d{4})\b")


class NexisArticle(NamedTuple):
    text: str
    """Empty where the export has only a picture's caption or an error."""
    title: str | None
    outlet: str | None
    date: str | None
    """In ISO 8601 if it names a day."""
    fields: dict[str, str]
    """By lower-case name, such as `byline` and `section`."""


def is_nexis(text: str) -> bool:
    return bool(_START.search(text) or (_END.search(text) and _BODY.search(text)))


def split_nexis(text: str) -> Iterator[NexisArticle]:
    if _START.search(text):
        return map(_classic, _START.split(text)[1:])
    # What follows the last "End of Document" is a footer, unless the file was cut short.
    *whole, rest = _END.split(text)
    return map(_uni, [*whole, rest] if _BODY.search(rest) else whole)


def _classic(document: str) -> NexisArticle:
    blocks = [block for block in _BLANK_LINE.split(f"\n\n{document}\n\n") if block.strip()]
    blocks = list(takewhile(lambda block: not _TAIL.match(block), blocks))
    if blocks and _COPYRIGHT.match(blocks[-1]):
        blocks.pop()
    blocks = [_flat(block) for block in blocks]
    first = next((at for at, block in enumerate(blocks) if _is_classic_field(block)), min(3, len(blocks)))
    fields = list(takewhile(_is_classic_field, blocks[first:]))
    heading, body = [block for block in blocks[:first] if not _COPYRIGHT.match(block)], blocks[first + len(fields) :]
    dated = next((at for at, block in enumerate(heading) if _DATE.match(block)), min(1, len(heading)))
    outlet, date, title = heading[:dated], heading[dated : dated + 1], heading[dated + 1 :]
    return _article([block.removeprefix("BODY:").strip() for block in body], " ".join(title), outlet, date, fields)


def _is_classic_field(block: str) -> bool:
    return bool(_FIELD.match(block)) and block.partition(":")[0].isupper()


def _uni(document: str) -> NexisArticle:
    head, *rest = _BODY.split(document, maxsplit=1)
    lines = [_flat(line) for line in head.splitlines() if line.strip()]
    # The date is the third line of an article. A cover page comes before the first, and has dates of its own.
    at = max((at for at, line in enumerate(lines) if _DATE.match(line)), default=min(2, len(lines)))
    title, outlet = " ".join(lines[max(0, at - 2) : max(0, at - 1)]), lines[max(0, at - 1) : at]
    body = takewhile(lambda line: not _TAIL.match(line), "".join(rest).splitlines())
    return _article([_flat(line) for line in body], title, outlet, lines[at : at + 1], lines[at + 1 :])


def _article(body: list[str], title: str, outlet: list[str], date: list[str], lines: list[str]) -> NexisArticle:
    fields = {field[1].lower(): field[2] for line in lines if (field := _FIELD.match(line))}
    title = fields.pop("headline", title)
    text = "\n\n".join(filter(None, body))
    return NexisArticle(text, title or None, next(iter(outlet), None), _day(date[0]) if date else None, fields)


def _day(written: str) -> str:
    if (date := _DATE.match(written)) and date[2]:
        try:
            return datetime.strptime(" ".join(date.groups()), "%b %d %Y").date().isoformat()
        except ValueError:
            pass
    return written


def _flat(text: str) -> str:
    return " ".join(text.split())
