"""The one shape that every sentence-bias data set is loaded into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Labelled:
    text: str
    biased: bool | None = None
    """None for a sentence that is only context."""
    type: str | None = None
    loaded: Spans | None = None
    informational: Spans | None = None
    """Offsets in `text` of each kind of bias. None where nobody looked for them."""
    start: int = 0
    """The sentence's offset in its document."""


@dataclass(frozen=True)
class Document:
    text: str
    sentences: list[Labelled]
    lean: int | None = None
    """The outlet's rating."""
    stance: int | None = None
    """The article's own stance, where people judged it."""


def fingerprint(text: str) -> str:
    """Equal for copies of a sentence that differ in case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", text.lower())


def covered(words: Iterable[tuple[int, int]], spans: Sequence[tuple[int, int]]) -> list[bool]:
    """For each word, whether a span touches it."""
    return [any(start < last and first < end for first, last in spans) for start, end in words]
