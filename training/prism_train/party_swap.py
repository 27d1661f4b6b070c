"""Exchanges the two camps' names in a text, to train for even-handedness and to measure it."""

import re

LEADERS = (
    ("Donald Trump", "Joe Biden"), ("Trump", "Biden"), ("George W. Bush", "Barack Obama"), ("Bush", "Obama"),
    ("Mitt Romney", "Hillary Clinton"), ("Romney", "Clinton"), ("Mitch McConnell", "Chuck Schumer"),
    ("McConnell", "Schumer"), ("John Boehner", "Nancy Pelosi"), ("Boehner", "Pelosi"), ("Ted Cruz", "Bernie Sanders"),
    ("Cruz", "Sanders"), ("Mike Pence", "Kamala Harris"), ("Pence", "Harris"), ("Paul Ryan", "Harry Reid"),
    ("Ryan", "Reid"),
)  # fmt: skip
CAMPS = (
    ("Republicans", "Democrats"), ("Republican", "Democratic"), ("Republican", "Democrat"), ("GOP", "Democratic"),
    ("conservatives", "liberals"), ("conservative", "liberal"), ("Conservatives", "Liberals"),
    ("Conservative", "Liberal"), ("right-wing", "left-wing"), ("far-right", "far-left"),
)  # fmt: skip

_OTHER = {name: other for pair in reversed(LEADERS + CAMPS) for name, other in (pair, pair[::-1])}
_NAME = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(_OTHER, key=len, reverse=True)))})\b")


def swap_parties(text: str) -> str:
    return _NAME.sub(lambda match: _OTHER[match[0]], text)


def swapped_offset(text: str, offset: int) -> int:
    """Where an offset of `text` falls after the swap."""
    return offset + sum(len(_OTHER[m[0]]) - len(m[0]) for m in _NAME.finditer(text) if m.end() <= offset)
