"""The story report as HTML. One template makes both the file and what the Compare page shows."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import ceil
from operator import contains
from typing import Any

import lxml.html
from jinja2 import Environment, PackageLoader, StrictUndefined

from prism_local.inputs.lean import lean_name
from prism_local.report import Sentence
from prism_local.stories import shares, words
from prism_local.stories.entries import OWN_FILE
from prism_local.stories.groups import MAX_ONE_BY_ONE
from prism_local.stories.report import ComparedArticle, ComparedGroup, Excerpt, StoryReport, Voice

STYLES = ("page.css", "handout.css")
MAX_COLUMNS = 4
MAX_WORDINGS = 3
TYPES = {
    "loaded_language": ("L", "Loaded language", "words that judge, where a plain word would do"),
    "framing": ("F", "Framing", "one reading of events, presented as the fact"),
    "informational": ("S", "Selective detail", "a one-sided fact that may sway your view"),
    "source_restriction": ("W", "Weak sourcing", "a claim that rests on unnamed, vague or one-sided sources"),
}
STANCES = {"left": "◀ Leans left", "right": "Leans right ▶", "mixed": "◀ Both ways ▶", "none": "No side"}


@dataclass(frozen=True)
class Room:
    """How many of each are shown. JSON has them all."""

    words: int
    sources: int
    only: int
    statements: int
    marks: int


ROOM = Room(words=6, sources=12, only=8, statements=5, marks=3)
ROOM_OF_TWO = Room(words=3, sources=8, only=0, statements=2, marks=0)
"""What fits on two pages beside two articles of 500 words."""


@dataclass(frozen=True)
class Column:
    name: str
    groups: list[ComparedGroup]
    """One, but for the last few outlets, which share a column."""


def as_nodes(report: StoryReport) -> list[Any]:
    """For the page, which parses no markup. An element is its tag, its attributes and then its children."""
    return _node(lxml.html.fragment_fromstring(_fragment(report).strip()))


def _node(element: lxml.html.HtmlElement) -> list[Any]:
    children = [element.text, *(part for child in element for part in (_node(child), child.tail))]
    return [element.tag, dict(element.attrib), *filter(None, children)]


def _fragment(report: StoryReport) -> str:
    is_pair, counted = len(report.articles) == 2, [article for article in report.articles if article.counted_in]
    return (
        _templates()
        .get_template("report.html")
        .render(
            report=report,
            is_pair=is_pair,
            room=ROOM_OF_TWO if is_pair else ROOM,
            one_by_one=len(report.articles) == len(counted) == len(report.groups) <= MAX_ONE_BY_ONE,
            articles={article.number: article for article in report.articles},
            counted=counted,
            columns=_columns(report.groups),
            raters=Counter(article.rated_by for article in report.articles if article.rated_by).most_common(),
            axis=max(2, ceil(10 * max(article.share for article in report.articles))) / 10,
        )
    )


def as_file(report: StoryReport) -> str:
    """It holds its own styles, and its policy lets it load and run nothing."""
    styles = "".join((files("prism_local") / "web" / "static" / name).read_text("utf-8") for name in STYLES)
    digest = base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode()
    template = _templates().get_template("file.html")
    return template.render(
        title=report.title, own_file=OWN_FILE, styles=styles, digest=digest, fragment=_fragment(report)
    )


def _columns(groups: Sequence[ComparedGroup]) -> list[Column]:
    shared = [group for group in groups if group.kind == "shared"]
    own = [group for group in groups if group.kind != "shared"]
    apart = own if len(own) <= MAX_COLUMNS else [group for group in own if group.kind == "lean"]
    if not apart:
        apart = [group for group in sorted(own, key=lambda group: -len(group.counted))[:3] if len(group.counted) > 1]
    rest = [group for group in own if group not in apart]
    pooled = (
        "Unrated outlets" if any(group.kind == "lean" for group in apart) else "Other outlets" if apart else "Outlets"
    )
    columns = [Column(group.name, [group]) for group in apart] + [Column(pooled, rest)] * bool(rest)
    return columns + [Column(group.name, [group]) for group in shared]


def _pieces(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """A marked sentence's text in order, and whether each piece is among the words most responsible."""
    at = 0
    for word in sentence.words:
        start, end = word.start - sentence.start, word.end - sentence.start
        yield from ((sentence.text[at:start], False), (sentence.text[start:end], True))
        at = end
    yield sentence.text[at:], False


def _paragraphs(article: ComparedArticle) -> list[list[str | Sentence]]:
    """Lines that were wrapped by hand are joined again, where blank lines show the paragraphs."""
    text, at = article.text or "", 0
    paragraphs: list[list[str | Sentence]] = [[]]
    gap = r"\n\s*\n" if re.search(r"\n\s*\n", text) else r"\n"
    for mark in (*article.marks, None):
        first, *others = re.split(gap, text[at : mark.start if mark else None])
        paragraphs[-1].append(first)
        paragraphs += [[other] for other in others]
        if mark:
            paragraphs[-1].append(mark)
            at = mark.end
    return paragraphs


def _around(text: str, word: str) -> list[str]:
    """What comes before the word, the word, and what comes after it."""
    return [*re.split(rf"(?<!\w)({re.escape(word)})(?!\w)", text, maxsplit=1), "", ""][:3]


def _heard_in(voice: Voice, column: Column) -> int:
    return sum(len(voice.heard.get(group.name, ())) for group in column.groups)


def _alike(excerpts: Sequence[Excerpt]) -> list[tuple[str, list[Excerpt]]]:
    """The first few wordings, each with the articles that have it."""
    texts = list(dict.fromkeys(excerpt.text for excerpt in excerpts))[:MAX_WORDINGS]
    return [(text, [excerpt for excerpt in excerpts if excerpt.text == text]) for text in texts]


def _clearest(articles: Sequence[ComparedArticle], column: Column, most: int) -> list[tuple[ComparedArticle, Sentence]]:
    """No more than one from an article."""
    names = {group.name for group in column.groups}
    marks = [(one, max(one.marks, key=lambda m: m.bias)) for one in articles if one.counted_in in names and one.marks]
    return sorted(marks, key=lambda pair: -pair[1].bias)[:most]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _is_web_address(url: str | None) -> bool:
    return (url or "").lower().startswith(("http://", "https://"))


@cache
def _templates() -> Environment:
    loader = PackageLoader("prism_local.stories")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    filters = (_alike, _around, _clearest, _counted, _heard_in, _paragraphs, _pieces, lean_name)
    templates.filters |= {one.__name__.lstrip("_"): one for one in filters} | {"percent": "{:.0%}".format}
    templates.tests |= {"web_address": _is_web_address, "holds": contains}
    constants: dict[str, Any] = {"TYPES": TYPES, "STANCES": STANCES}
    templates.globals |= constants | {"TEXTS_FOR_INTERVAL": shares.MIN_TEXTS, "TEXTS_FOR_WORDS": words.MIN_TEXTS}
    return templates
