"""Hides which national leader a sentence names, so that HierBias cannot treat one side's differently."""

import re

_FIRST_NAMES = (
    "Donald|Joe|Barack|George|Hillary|Bill|Mitt|Mitch|Chuck|John|Nancy|Ted|Bernie|Mike|Kamala|Paul|Harry|Elizabeth|"
    "Kevin|Hakeem|Ron|Ronald|Jimmy|Marco|Gavin|JD|Tim"
)
_SURNAMES = (
    "Trump|Biden|Obama|Bush|Clinton|Romney|McCain|Kerry|Reagan|Carter|Pence|Harris|Vance|Walz|McConnell|Schumer|Reid|"
    "Boehner|Pelosi|Ryan|McCarthy|Jeffries|Cruz|Rubio|DeSantis|Sanders|Warren|Newsom"
)
_LEADER = re.compile(rf"\b(?:({_FIRST_NAMES})(\s+(?:[A-Z]\.\s+)?))?({_SURNAMES})\b")
STAND_INS = (("John", "Smith"), ("Tom", "Davis"), ("Jim", "Wilson"))


def hide_leaders(sentence: str) -> str:
    """Names leaders by their order in the sentence, one word for one word, which keeps word numbers true."""
    order: dict[str, int] = {}

    def stand_in(match: re.Match[str]) -> str:
        first, surname = STAND_INS[order.setdefault(match[3], len(order)) % len(STAND_INS)]
        return f"{first}{match[2]}{surname}" if match[1] else surname

    return _LEADER.sub(stand_in, sentence)
