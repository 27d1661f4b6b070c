"""Whether articles tell one story, by their meaning, words, names and dates.

`docs/perspectives.md` gives the method, and how the numbers were chosen.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from dateutil.parser import parse

from prism_local.library.leads import LEAD_CHARS
from prism_local.library.wording import wording_cosines, words_in

NEIGHBOURS = 200
"""How many of the nearest articles an article is compared with."""
NAMES_WEIGHT, DAYS_WEIGHT = 0.2, 0.07
FEW_NAMES = 4
"""Added to each squared length, so that two leads that name only the president do not agree in full."""
UNKNOWN_DAYS = 1
"""How far apart two articles are taken to be when that is not known."""
LEAST_BAR = 0.7
LEEWAY = 0.05
"""How much lower the bar is for showing an article as another account. A wrong one then spoils no story."""
RIVALS, USUAL_RIVAL, RIVALS_WEIGHT = 10, 0.4, 0.3
"""An article's rivals for a story are the ten most like it outside that story."""
SIZE_WEIGHT = 0.03
"""A larger story is preferred, so that one story does not grow in two parts."""

_WORD = re.compile(r'([.!?:\n"“]\s*)?([^\W\d_]{2,})')
"""The first group shows that a sentence or a quotation begins, where a capital says nothing."""
_DATE_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?|[a-z]{3})[/-](\d\d?)(?:[/-]|$)")
_DATE_CHARS = 64


@dataclass(frozen=True)
class Traits:
    """What is compared besides the vector. Days are ordinals."""

    names: dict[str, int]
    day: int | None
    """Of publication."""
    seen: int | None = None
    """When it was read or taken from a feed, which is all that tells the time of an undated page."""
    words: bytes = b""

    @classmethod
    def of(cls, title: str | None, text: str, day: int | None, seen: int | None = None) -> "Traits":
        return cls(names_in(title, text), day, seen, words_in(title, text))


class Neighbour(NamedTuple):
    id: int
    story: int | None
    """None until it is placed."""
    cosine: float
    traits: Traits


def names_in(title: str | None, text: str) -> dict[str, int]:
    """Counts the words that the lead capitalises within a sentence, and never writes small. Titles capitalise any."""
    words = _WORD.findall(f".{text[:LEAD_CHARS]}")
    names = {word for start, word in words if not start and word[0].isupper()}
    names -= {word.capitalize() for _, word in words if word.islower()}
    return Counter(word.lower() for _, word in _WORD.findall(title or "") + words if word in names)


def day_of(date: str | None, url: str | None = None) -> int | None:
    """From the date as written, or else from one in the address. A month or a year alone names no day."""
    in_address = _DATE_IN_ADDRESS.search(url or "")
    for written in filter(None, (date, in_address and "-".join(in_address.groups()))):
        with suppress(ValueError, ArithmeticError):
            blanks = datetime(2000, 1, 1), datetime(2004, 3, 2)
            first, second = (parse(written[:_DATE_CHARS], default=blank, ignoretz=True) for blank in blanks)
            if first == second:
                return first.toordinal()
    return None


def days_apart(first: Traits, second: Traits) -> int | None:
    if first.day and second.day:
        return abs(first.day - second.day)
    if first.seen and second.seen and not (first.day or second.day):
        return abs(first.seen - second.seen)
    return None


def names_cosine(first: Traits, second: Traits) -> float:
    shared = sum(count * second.names.get(name, 0) for name, count in first.names.items())
    squares = (FEW_NAMES + sum(count * count for count in each.names.values()) for each in (first, second))
    return shared / math.sqrt(math.prod(squares))


def time_gap(first: Traits, second: Traits, unknown_days: int = UNKNOWN_DAYS) -> float:
    """What their dates take from two articles' likeness."""
    days = days_apart(first, second)
    return DAYS_WEIGHT * math.log1p(unknown_days if days is None else days)


class Neighbourhood:
    """An article among its nearest, which come nearest first."""

    def __init__(self, own: Traits, neighbours: Sequence[Neighbour]) -> None:
        # Articles beyond the neighbours go unseen, and may be as near as the last of them.
        self._unseen = max(neighbours[-1].cosine, 0.0) if len(neighbours) >= NEIGHBOURS else 0.0
        wordings = wording_cosines(own.words, [near.traits.words for near in neighbours])
        self._own = own
        self._alike = [
            (near.cosine + wording + NAMES_WEIGHT * names_cosine(own, near.traits), near)
            for near, wording in zip(neighbours, wordings, strict=True)
        ]
        self._rivals = sorted(self._alike, key=lambda rival: -rival[0])

    def borrow_date(self) -> None:
        """An undated query takes the date of the article most like it, to find one event and not all of a kind."""
        days = (near.traits.day for alike, near in self._rivals if near.traits.day and alike >= LEAST_BAR - LEEWAY)
        self._own = replace(self._own, day=self._own.day or next(days, None))

    def accounts(self, story: int | None) -> list[Neighbour]:
        """The story's articles, and any other that comes near its bar. An unknown date is not held against one."""
        bar = self.bar(story) - LEEWAY
        return [
            near
            for alike, near in self._alike
            if (story and near.story == story) or alike - time_gap(self._own, near.traits, unknown_days=0) >= bar
        ]

    def bar(self, story: int | None) -> float:
        """The likeness that shows the article to be of this story. It rises with that to the articles outside it.

        So a column on a crowded subject needs a closer match than the report of an event that is like no other.
        """
        outside = (alike for alike, near in self._rivals if near.story is None or near.story != story)
        rivals = [*islice(outside, RIVALS), *[self._unseen] * RIVALS]
        return LEAST_BAR + RIVALS_WEIGHT * max(fmean(sorted(rivals)[-RIVALS:]) - USUAL_RIVAL, 0.0)

    def story(self) -> int | None:
        """The best of those that reach the bar."""
        stories, reaching = defaultdict(list), []
        for resembles, near in self._alike:
            if near.story is not None:
                stories[near.story].append(resembles - time_gap(self._own, near.traits))
        for story, alike in stories.items():
            fit = fmean(alike)  # By its closest articles alone, a story would creep over its whole subject.
            if fit >= LEAST_BAR and fit >= self.bar(story):
                reaching.append((fit + SIZE_WEIGHT * math.log(len(alike)), story))
        return max(reaching)[1] if reaching else None
