"""Finds quotations: double or single marks, straight or curly, within a paragraph or over several."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from prism_local.text.sentences import Segment

_MARK = re.compile("[\"“”«»'‘’]")
_ELISION = re.compile(r"(?:\d0s|\d\d\b(?![ %,.]*\w)|(?:em|tis|twas|til|cause|n)\b)")
_BEFORE_OPENING = "([{—–-:/\"“'‘"
_AFTER_CLOSING = re.compile(r"[\s,;:)?!]|\.(?!\s?\.)|$")
_MAX_UNMARKED_PARAGRAPHS = 3
"""How many paragraphs a quotation may run on for without opening each one again."""


class _Mark(NamedTuple):
    at: int
    double: bool
    opens: bool
    possessive: bool
    """It may as well be the apostrophe of "the workers' pay"."""


def quoted_characters(text: str, segments: Sequence[Segment]) -> np.ndarray:
    """For each character of the text, whether it lies in a quotation."""
    groups = [list(group) for _, group in groupby(segments, lambda segment: segment.paragraph)]
    paragraphs = [(group[0].start, group[-1].end) for group in groups]
    every = [_marks(text, *paragraph) for paragraph in paragraphs]
    inside = np.zeros(len(text), bool)
    for double in (True, False):
        marks = [[mark for mark in found if mark.double == double] for found in every]
        for number in range(len(paragraphs)):
            pairs, unclosed = _pair(marks[number])
            if unclosed is not None and (end := _end_of_run_on(paragraphs, marks, number)):
                pairs.append((unclosed, end))
            for start, end in pairs:
                inside[start:end] = True
    return inside


def missing_marks(text: str, inside: np.ndarray, start: int, end: int) -> tuple[str, str]:
    """What to put before and after a sentence so that, read alone, it shows that it begins or ends in a quotation."""
    before, after = ('"' if start < end and inside[at] and not _MARK.match(text, at) else "" for at in (start, end - 1))
    return before, after


def _marks(text: str, start: int, end: int) -> list[_Mark]:
    marks, last_double = [], None
    for match in _MARK.finditer(text, start, end):
        at, mark = match.start(), match[0]
        before, after = text[at - 1] if at > start else " ", text[at + 1] if at + 1 < end else " "
        double = mark in '"“”«»'
        is_glued = mark == '"' and after.isupper() and not (last_double and last_double.opens)  # As in: said."We
        leads = (before.isspace() or before in _BEFORE_OPENING or is_glued) and not _AFTER_CLOSING.match(
            text, at + 1, end
        )
        opens = mark in "“«" or (leads and mark in "\"'‘")
        if double or (not _ELISION.match(text, at + 1) if opens else not (after.isalnum() or before.isspace())):
            marks.append(_Mark(at, double, opens, not double and before in "sn" and after.isspace()))
            last_double = marks[-1] if double else last_double
    return marks


def _pair(marks: list[_Mark]) -> tuple[list[tuple[int, int]], int | None]:
    """A paragraph's closed quotations, and where the one still open at its end began."""
    pairs, start = [], None
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark.opens:
            start = mark.at if start is None or not mark.double else start
        elif start is not None and not (mark.possessive and following and not following.opens):
            pairs.append((start, mark.at + 1))
            start = None
    return pairs, start


def _end_of_run_on(paragraphs: list[tuple[int, int]], marks: list[list[_Mark]], number: int) -> int | None:
    """Where a quotation left open in one paragraph stops. None if nothing continues it: it was a stray mark."""
    for later in range(number + 1, min(number + 1 + _MAX_UNMARKED_PARAGRAPHS, len(paragraphs))):
        for first in marks[later][:1]:
            if first.opens:
                return paragraphs[number][1] if later == number + 1 and first.at == paragraphs[later][0] else None
            if not first.possessive:
                return first.at + 1
    return None
