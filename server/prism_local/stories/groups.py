"""Sorts a story's articles into the groups that are compared, and counts a reprinted text once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prism_local.inputs.copies import Runs, is_copy, word_runs
from prism_local.stories.report import Kind
from prism_local.stories.tellings import Telling
from prism_models.runtime.embedder import unit

LEANS = ("Left", "Center", "Right")
MAX_ONE_BY_ONE = 4
SHARED = "Shared reprints"


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    kind: Kind
    printed: list[Telling]
    counted: list[Telling]
    """One of each text that no other group printed."""


@dataclass(frozen=True, eq=False)
class Coverage:
    groups: list[Group]
    """The shared one last, if there is one."""
    originals: dict[Telling, Telling]
    """For each article, the printing of its text that counts: the longest, and a rated outlet's if there is one."""

    @property
    def compared(self) -> list[Group]:
        """Where leans can be compared, an unrated outlet's few articles are no match for them."""
        leans = [group for group in self.groups if group.kind == "lean"]
        return leans if len(leans) > 1 and not self.is_article_by_article else self.printers

    @property
    def printers(self) -> list[Group]:
        return [group for group in self.groups if group.kind != "shared"]

    @property
    def counted(self) -> list[Telling]:
        return [telling for group in self.groups for telling in group.counted]

    @property
    def is_article_by_article(self) -> bool:
        """With one article in each group, a difference is a fact about those texts, and no claim about their kind."""
        return len(self.originals) == len(self.counted) == len(self.printers) <= MAX_ONE_BY_ONE

    @cached_property
    def story(self) -> np.ndarray:
        return unit(np.sum([telling.gist for telling in self.counted], axis=0))


def sort_coverage(tellings: Sequence[Telling]) -> Coverage:
    originals, sorted_ = _originals(tellings), _sorted(tellings)
    printers = defaultdict[Telling, set[tuple[Kind, str]]](set)
    for key, members in sorted_.items():
        for telling in members:
            # A portal with no rating does not take a text from the one lean that printed it.
            if key[0] == "lean" or not any(kind == "lean" for kind, _ in printers[originals[telling]]):
                printers[originals[telling]].add(key)
    groups: list[Group] = []
    for (kind, _), members in sorted_.items():
        name, taken = _name(kind, members[0]), {SHARED, *(group.name for group in groups)}
        while name in taken:
            name += f" ({members[0].number})"
        groups.append(Group(name, kind, members, [one for one in members if len(printers.get(one, ())) == 1]))
    if shared := [telling for telling in tellings if len(printers.get(telling, ())) > 1]:
        groups.append(Group(SHARED, "shared", [one for one in tellings if originals[one] in shared], shared))
    return Coverage(groups, originals)


def _originals(tellings: Sequence[Telling]) -> dict[Telling, Telling]:
    distinct: dict[Telling, Runs] = {}
    originals = {}
    for telling in sorted(tellings, key=lambda telling: (not telling.entry.rating, -len(telling.document.text))):
        runs = word_runs(telling.document.text)
        originals[telling] = next((other for other, seen in distinct.items() if is_copy(runs, seen)), telling)
        if originals[telling] is telling:
            distinct[telling] = runs
    return originals


def _sorted(tellings: Sequence[Telling]) -> dict[tuple[Kind, str], list[Telling]]:
    """By lean, or by outlet if that makes only one group, or else one by one, as two articles always are."""
    by_lean: dict[tuple[Kind, str], list[Telling]] = {("lean", lean): [] for lean in LEANS}
    by_outlet: dict[tuple[Kind, str], list[Telling]] = {}
    for telling in tellings:
        outlet: tuple[Kind, str] = ("outlet" if telling.entry.outlet else "article", telling.publisher)
        lean = _lean(telling)
        by_lean.setdefault(("lean", lean) if lean else outlet, []).append(telling)
        by_outlet.setdefault(outlet, []).append(telling)
    for way in (by_lean, by_outlet) if len(tellings) > 2 else ():
        if sum(map(bool, way.values())) > 1:
            return {key: members for key, members in way.items() if members}
    return {("article", str(telling.number)): [telling] for telling in tellings}


def _lean(telling: Telling) -> str | None:
    return telling.entry.rating.side.title() if telling.entry.rating else None


def _name(kind: Kind, first: Telling) -> str:
    return (_lean(first) if kind == "lean" else first.entry.outlet) or first.entry.id
