"""Exchanges the parties and replaces politicians' names, to train for even-handedness and to measure it."""

import functools
import random
import re
from dataclasses import replace

from prism_models.hierbias.classes import ROLES
from prism_train.data.files import read_labels
from prism_train.data.sentences import Labelled

CAMPS = (
    ("Republicans", "Democrats"), ("Republican", "Democratic"), ("Republican", "Democrat"), ("GOP", "Democratic"),
    ("Republicans", "Dems"), ("conservatives", "liberals"), ("conservative", "liberal"), ("Conservatives", "Liberals"),
    ("Conservative", "Liberal"), ("right-wing", "left-wing"), ("far-right", "far-left"),
)  # fmt: skip
_OTHER_CAMP = {name: other for pair in reversed(CAMPS) for name, other in (pair, pair[::-1])}


@functools.cache
def _politicians(splits: tuple[str, ...]) -> tuple[dict[str, dict[str, str]], re.Pattern[str]]:
    people = {row["last"]: row for row in read_labels("politicians.tsv") if row["split"] in splits}
    names = [*people, *(f"{row['first']} {last}" for last, row in people.items()), *_OTHER_CAMP]
    return people, re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b")


class Swap:
    """Gives each politician of `find` the name of one of the other party from `put`, the same one every time.

    Both are splits of `labels/politicians.tsv`. Training never swaps, or swaps in, a name of `test`.
    """

    def __init__(
        self, rng: random.Random, find: tuple[str, ...] = ("train",), put: tuple[str, ...] = ("train",)
    ) -> None:
        self._people, self._pattern = _politicians(find)
        self._rng, self._stand_ins = rng, list(_politicians(put)[0].values())
        self._chosen: dict[str, dict[str, str]] = {}

    def text(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._other(match[0]), text)

    def offset(self, text: str, offset: int) -> int:
        """Where an offset of `text` falls after the swap."""
        before = (match[0] for match in self._pattern.finditer(text) if match.end() <= offset)
        return offset + sum(len(self._other(name)) - len(name) for name in before)

    def sentence(self, sentence: Labelled) -> Labelled:
        text = sentence.text
        if not self._pattern.search(text):
            return sentence
        moved = {
            name: tuple((self.offset(text, start), self.offset(text, end)) for start, end in spans)
            for name in ROLES
            if (spans := getattr(sentence, name))
        }
        return replace(sentence, text=self.text(text), **moved)  # type: ignore[arg-type]

    def _other(self, name: str) -> str:
        if name in _OTHER_CAMP:
            return _OTHER_CAMP[name]
        first, _, last = name.rpartition(" ")
        if last not in self._chosen:
            person = self._people[last]
            alike = [p for p in self._stand_ins if p["party"] != person["party"] and p["sex"] == person["sex"]]
            self._chosen[last] = self._rng.choices(alike, [int(p["weight"]) for p in alike])[0]
        other = self._chosen[last]
        return f"{other['first']} {other['last']}" if first else other["last"]
