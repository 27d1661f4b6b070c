"""Finds where paragraphs end: at a blank line, and at a line break that is not mere wrapping."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

MIN_WRAP_CHARS = 30
SHORT_LINE_SHARE = 0.7
"""In wrapped text, a line below this share of the usual width was ended on purpose. Proportional type varies less."""

_LINE = re.compile(r"([^\r\n\u0085\u2028\u2029]*+)(\r\n|.|)", re.DOTALL)
_FINISHED = re.compile(r"""[.!?…:]["'”’»)\]]*$""")
_DANGLING = re.compile(r" (?:the|an?|of|and|or|but|its|their|than|from|with|by|at|Mrs?\.|Ms\.|Dr\.|Sen\.|Rep\.|Gov\.)$")


class _Line(NamedTuple):
    text: str
    end: int
    is_closed: bool
    """By Unicode's paragraph separator."""


def split_paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each, with the white space around it."""
    lines = [_Line(match[1].strip(), match.end(), match[2] == "\u2029") for match in _LINE.finditer(text)]
    breaks = {line: after.text for line, after in pairwise(lines) if line.text and after.text and not line.is_closed}
    width = _wrapping_width(lines, breaks)
    start = 0
    for line in lines:
        after = breaks.get(line)
        if after and (after[0].islower() or (width and _is_wrapped(line.text, after, width))):
            continue
        if line.text:
            yield start, line.end
        start = line.end


def _wrapping_width(lines: list[_Line], breaks: dict[_Line, str]) -> float | None:
    """None unless line breaks fall inside sentences, as in e-mail and text copied from a PDF."""
    inside = [line for line, after in breaks.items() if _is_cut(line.text, after)]
    # Where each line happens to start with a name, only their even length shows it. A list of headlines has no stops.
    longest = max(len(line.text) for line in lines)
    if longest >= MIN_WRAP_CHARS and any(_is_finished(line.text) for line in lines):
        full = [line for line, after in breaks.items() if _reach(line.text, after) > longest]
        if len(unfinished := [line for line in full if not _is_finished(line.text)]) > 1:
            inside = list({*inside, *unfinished})
    return median(len(line.text) for line in inside) if inside and len(inside) >= len(breaks) / 4 else None


def _is_wrapped(line: str, after: str, width: float) -> bool:
    return _is_cut(line, after) or _reach(line, after) >= SHORT_LINE_SHARE * width


def _is_cut(line: str, after: str) -> bool:
    """Whether the words on either side show that the sentence goes on."""
    if _DANGLING.search(line[-8:]) or (line.endswith(",") and len(line) >= MIN_WRAP_CHARS):
        return True
    return after[0].islower() and line[-1] not in ".!?"


def _is_finished(line: str) -> bool:
    return bool(_FINISHED.search(line[-8:]))


def _reach(line: str, after: str) -> int:
    """The length that the line would have with the next word on it."""
    return len(line) + 1 + len(after.split(maxsplit=1)[0])
