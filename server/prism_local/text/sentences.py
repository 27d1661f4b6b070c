"""Splits English text into paragraphs and sentences, as code-point offsets into the unchanged text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_SENTENCE_CHARS = 1000
"""A longer run with no full stop is divided at a space, so that a mark stays readable."""

_NEWLINE = r"(?:\r\n|\r(?!\n)|[\n\u0085\u2028])"
_GAP = r"[^\S\r\n\u0085\u2028]*+"
_BLANK_LINE = re.compile(rf"{_NEWLINE}{_GAP}{_NEWLINE}|\u2029")
_LINE_END = re.compile(rf"{_NEWLINE}(?!{_GAP}[a-z])|\u2029")
_SINGLE_BREAK = re.compile(rf"(\S){_GAP}{_NEWLINE}{_GAP}(?=(\S))")
_STOP = re.compile(r"""(?<![.!?…])([.!?…]++)["'”’»)\]]*+(?=\s++["'“‘«(\[—–-]*+\s?(\w+|\S))""")
_LIST_NUMBER = re.compile(r"\s{0,20}[\d.]{0,8}")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALISM = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")

# A name always follows these, so their full stop never ends a sentence.
_TITLE = re.compile(
    "Mr|Mrs|Ms|Mx|Messrs|Dr|Drs|Prof|Sens?|Reps?|Govs?|Gen|Lt|Col|Maj|Capt|Sgt|Cpl|Pvt|Pfc|Spc|Adm|Cmdr|Brig|Det|"
    "Insp|Supt|Rev|Fr|Msgr|Hon|Pres|Sec|Atty|Amb|St|Mt|Ft|vs?|e\\.g|i\\.e|cf"
)
# These may end a sentence, and do when a common opening word follows.
_ABBREVIATION = re.compile(
    "Jr|Sr|Inc|Corp|Co|Ltd|Bros|Dept|Univ|Ave|Blvd|Rd|Nos?|Vol|Fig|pp?|etc|approx|est|Jan|Feb|Mar|Apr|Jun|Jul|Aug|"
    "Sept?|Oct|Nov|Dec|Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ga|Ill|Ind|Kan|Ky|La|Md|Mass|Mich|Minn|Miss|Mo|Mont|"
    "Neb|Nev|Okla|Ore|Pa|Tenn|Tex|Va|Vt|Wash|Wisc?|Wyo|[A-Z]"
)
_OPENER = re.compile(
    "The|An|This|That|These|Those|There|It|Its|He|She|They|We|You|His|Her|Their|Our|But|And|Yet|So|In|On|At|As|If|"
    "For|When|While|After|Since|However|Meanwhile|Now|Some|Many|Most|What|Why|How|Then|Still|Last|With|Mr|Ms|Mrs"
)


class Segment(NamedTuple):
    """Where one sentence lies, and the number of its paragraph."""

    start: int
    end: int
    paragraph: int


def split_sentences(text: str) -> list[Segment]:
    """Every character that is not white space lies in exactly one of the segments, which come in order."""
    segments = []
    for number, (start, end) in enumerate(_paragraphs(text)):
        for sentence in _sentences(text, start, end):
            segments += [Segment(*piece, number) for piece in _pieces(text, *sentence)]
    return segments


def _is_hard_wrapped(text: str) -> bool:
    """Whether single line breaks fall inside sentences, as in e-mail and text copied from a PDF."""
    inside = [before not in ".!?" and after.islower() for before, after in _SINGLE_BREAK.findall(text)]
    return bool(inside) and sum(inside) >= len(inside) / 4


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    ends = [match.end() for match in (_BLANK_LINE if _is_hard_wrapped(text) else _LINE_END).finditer(text)]
    for end in [*ends, len(text)]:
        if text[start:end].strip():
            yield start, end
        start = end


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _STOP.finditer(text, start, end):
        before = _LAST_WORD.findall(text[max(start, stop.start() - 16) : stop.start()])[0]
        if _ends_sentence(before, stop[1], stop[2]) and not _LIST_NUMBER.fullmatch(text, start, stop.start()):
            yield start, stop.end()
            start = stop.end()
    yield start, end


def _ends_sentence(before: str, mark: str, after: str) -> bool:
    if after[0].islower() or after[0] in ".,;:":
        return False
    if mark != ".":
        return True
    if _TITLE.fullmatch(before):
        return False
    if _ABBREVIATION.fullmatch(before) or _INITIALISM.fullmatch(before):
        return bool(_OPENER.fullmatch(after))
    return True


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        cut = end
        if end - start > MAX_SENTENCE_CHARS:
            space = text.rfind(" ", start + MAX_SENTENCE_CHARS // 2, start + MAX_SENTENCE_CHARS)
            cut = space if space > 0 else start + MAX_SENTENCE_CHARS
        piece = text[start:cut]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = cut
