"""Splits English text into sentences, as code-point offsets into the unchanged text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prism_local.text.paragraphs import split_paragraphs

MAX_SENTENCE_CHARS = 1000
"""A longer run with no full stop is divided at a space, so that a mark stays readable."""

_STOP = re.compile(r"""(?<![.!?…])([.!?…]++)["'”’»)\]]*+(?=(\s*+)["'“‘«(\[—–-]*+\s?(\w+|\S))""")
_LIST_NUMBER = re.compile(r"\s{0,20}[\d.]{0,8}")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALISM = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_CONTEXT_CHARS = 60
# Scrapers join paragraphs with no space. But a stop inside an address, a file's name or code ends nothing.
_BARE_STOP = re.compile(r"""[.!?]["'”’)\]]*["“‘]?""")
_WORD_END = re.compile(r"[^\s.]{2}$")
_PLAIN_WORD = re.compile(r"(?!(?:Com|Net|Org|Gov|Edu)\b)[A-Z][a-zà-ÿ][^\W\d_]*\b|(?:[AI]|[A-Z]{2,})(?= \w|['’])")
_IN_ADDRESS = re.compile(r"(?:://|www\.|[@\\=])\S*$")
_ADDRESS_GOES_ON = re.compile(r"\.[a-z]|[@/(_=]")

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
    r"(?:The|An|This|That|These|Those|There|It|Its|He|She|They|We|You|His|Her|Their|Our|But|And|Yet|So|In|On|At|As|If|"
    "For|When|While|After|Since|However|Meanwhile|Now|Some|Many|Most|What|Why|How|Then|Still|Last|With|Mr|Ms|Mrs|"
    "According|Also|Although|Among|Another|Because|Before|Both|By|Despite|During|Each|Earlier|Even|Every(?:one|body)?|"
    "From|Here|Indeed|Instead|Later|My|Nearly|Neither|Nobody|None|Nor|Not|Once|Only|Other|Several|Such|Though|To|Under|"
    r"Unlike|Until|Where|Who|Without|Your)\b|(?:A|I|All|About|More|No|One|Two|Three|People|Police)(?= [a-z]|['’])"
)
# "in the U.S. Officials expect": a plural that no further name follows is a new subject, unless it names a body.
_PLACE = re.compile(r"(?:\b[Tt]he\s+(?:U\.[SKN]|U\.S\.A|E\.U|U\.A\.E)|\b(?:D\.C|L\.A)|\b[ap]\.m)$")
_PLURAL_SUBJECT = re.compile(
    r"(?!(?:Marines|Marshals|Customs|Centers|News|Senators|Attorneys|Departments|Forces|Airways|Treasur\w+|Olympics|"
    r"Steelworkers|Championships|Courts|Embassies|\w+days)\b)[A-Z][a-z]+[^\Wsu]s\s+[a-z]"
)


class Segment(NamedTuple):
    """Where one sentence lies, and the number of its paragraph."""

    start: int
    end: int
    paragraph: int


def split_sentences(text: str) -> list[Segment]:
    """Every character that is not white space lies in exactly one of the segments, which come in order."""
    segments = []
    for number, (start, end) in enumerate(split_paragraphs(text)):
        for sentence in _sentences(text, start, end):
            segments += [Segment(*piece, number) for piece in _pieces(text, *sentence)]
    return segments


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _STOP.finditer(text, start, end):
        before = text[max(start, stop.start() - _CONTEXT_CHARS) : stop.start()]
        after = text[stop.start(3) : min(end, stop.start(3) + _CONTEXT_CHARS)]
        if not (stop[2] or _lacks_space(before, text[stop.start() : stop.start(3)], after)) or _LIST_NUMBER.fullmatch(
            text, start, stop.start()
        ):
            continue
        if _ends_sentence(before, stop[1], after):
            cut = stop.end() if stop[2] or not _opens_quotation(text, stop) else stop.end() - 1
            yield start, cut
            start = cut
    yield start, end


def _ends_sentence(before: str, mark: str, after: str) -> bool:
    if after[0].islower() or after[0] in ".,;:":
        return False
    if mark != ".":
        return True
    word = _LAST_WORD.findall(before[-16:])[0]
    if _TITLE.fullmatch(word):
        return False
    if _ABBREVIATION.fullmatch(word) or _INITIALISM.fullmatch(word):
        return bool(_OPENER.match(after) or (_PLACE.search(before) and _PLURAL_SUBJECT.match(after)))
    return True


def _lacks_space(before: str, between: str, after: str) -> bool:
    """Whether a stop with no space after it stands between two words of prose."""
    word = _PLAIN_WORD.match(after)
    if not (word and _BARE_STOP.fullmatch(between) and _WORD_END.search(before)):
        return False
    return not (_IN_ADDRESS.search(before) or _ADDRESS_GOES_ON.match(after, word.end()))


def _opens_quotation(text: str, stop: re.Match[str]) -> bool:
    """In `said."We`, the mark belongs to the next sentence unless the one before it opened a quotation."""
    if stop[0] != f'{stop[1]}"':
        return False
    earlier = text.rfind('"', stop.pos, stop.start())
    return earlier < 0 or not text[earlier + 1].isalnum()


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
