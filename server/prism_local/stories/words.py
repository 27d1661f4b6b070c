"""The words that one group uses and another avoids, by log-odds with a Dirichlet prior (Monroe et al. 2008)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log, sqrt

import numpy as np

from prism_local.inputs.copies import host_of
from prism_local.marks.words import GRAMMAR_WORDS
from prism_local.stories.groups import Coverage, Group
from prism_local.stories.report import Use, Word
from prism_local.stories.tellings import Telling

MIN_TEXTS = 3
MIN_TIMES = 3
MAX_TIMES_IN_TEXT = 3
"""What one text can add to its group's count, so that one writer's habit does not pass for the group's."""
PRIOR_SHARE = 0.15
"""The prior is all the groups' counts, scaled down to this. A much weaker one hides a word that one never uses."""
MIN_Z = 1.96
MIN_Z_OF_ARTICLE = 1.0
"""Under it, the other article is too short for its lack of the word to be worth showing."""
AVOIDS = 1 / 3
"""A group avoids a word if both its rate and its share of texts that use it are at most this part of the other's."""
MOST_PER_GROUP = 6

_WORD = re.compile(r"[^\W_]+(?:[-‐‑'’][^\W_]+)*")
_COMMON = """according across added again against ago all along already among another around back between came come
day days down during each earlier even ever every first get going including just last later like made make many
month months more most much need new next off once one only other others out over own part per percent put said same
say saying says see several set some still such take tell three through time times today told too two under use used
very way week weeks well went within without year years"""
_EVERYDAY = GRAMMAR_WORDS | frozenset(_COMMON.split())
"""A difference in these is one of style, and tells a reader nothing of the story."""
_PLURAL = re.compile(r"(?<=\w{2}[^sui])s$")


@dataclass(frozen=True)
class _Seen:
    written: str
    telling: Telling
    index: int

    @property
    def opens(self) -> bool:
        """Whether its capital may be a name's, as much as the sentence's."""
        return not _is_plain(self.written.split()[0])


class _Usage:
    """Where a group's texts use each word and each pair of words."""

    def __init__(self, group: Group, story: np.ndarray, cap: int | None) -> None:
        self.group, self.seen = group, defaultdict[str, list[_Seen]](list)
        for telling in group.counted:
            for index in telling.on_story(story):
                for written in _own_phrases(telling, index):
                    self.seen[_PLURAL.sub("", written.lower())].append(_Seen(written, telling, index))
        self.counts = Counter[str]()
        for term, places in self.seen.items():
            self.counts[term] = sum(min(n, cap or n) for n in Counter(seen.telling for seen in places).values())
        self.total = self.counts.total()

    def use(self, term: str) -> Use:
        places = self.seen.get(term, [])
        return Use(len(places), sorted({seen.telling.number for seen in places}))

    def writers(self, term: str) -> int:
        """Outlets, unless the group is one: what only one outlet prints may be its furniture."""
        tellings = {seen.telling for seen in self.seen[term] if not seen.opens}
        return len({telling.publisher for telling in tellings} if self.group.kind == "lean" else tellings)


def telling_words(coverage: Coverage) -> list[Word] | None:
    """None if there are too few texts to tell."""
    alone = coverage.is_article_by_article
    least, least_z = (1, MIN_Z_OF_ARTICLE) if alone else (MIN_TEXTS, MIN_Z)
    groups = [group for group in coverage.compared if len(group.counted) >= least]
    if len(groups) < 2:
        return None
    usages = [_Usage(group, coverage.story, None if alone else MAX_TIMES_IN_TEXT) for group in groups]
    everyone = sum((usage.counts for usage in usages), Counter[str]())
    total, outlets, words = everyone.total(), _outlet_words(coverage), []
    for usage in usages:
        found = []
        for term, count in usage.counts.items():
            if count < MIN_TIMES or usage.writers(term) < least or not outlets.isdisjoint(term.split()):
                continue
            avoiding = [other for other in usages if _avoids(other, usage, term, alone)]
            if avoiding and (z := _z(usage, avoiding, term, everyone[term], total)) >= least_z:
                found.append((z, term, [other.group.name for other in avoiding]))
        found.sort(key=lambda one: (-round(one[0], 6), -len(one[1]), one[1]))
        listed: list[str] = []
        for z, term, names in found:
            if len(listed) < MOST_PER_GROUP and set(term.split()).isdisjoint(" ".join(listed).split()):
                listed.append(term)
                uses = {each.group.name: each.use(term) for each in usages}
                words.append(_word(usage.seen[term], usage.group.name, names, z, uses))
    return words


def _own_phrases(telling: Telling, index: int) -> Iterator[str]:
    """The writer's words and pairs of words. Leaving out every name leaves out all outlets' names, known or not."""
    start, end, _ = telling.document.segments[index]
    text = telling.document.text
    every = list(_WORD.finditer(text, start, end))
    opening = every[0] if every[1:] and every[1][0].islower() else None
    words = [
        word
        for word in every
        if not telling.document.quoted[word.start()] and _is_plain(word[0].lower() if word is opening else word[0])
    ]
    yield from (word[0] for word in words)
    yield from (f"{one[0]} {other[0]}" for one, other in pairwise(words) if text[one.end() : other.start()] == " ")


def _is_plain(word: str) -> bool:
    """No name is, but a word made from one may be, as in "Trump-backed"."""
    last = re.split("[-‐‑]", word)[-1]
    return len(word) > 2 and last.isalpha() and last.islower() and word not in _EVERYDAY


def _outlet_words(coverage: Coverage) -> set[str]:
    """For the names that are written in lower case, as an address is."""
    return {part for telling in coverage.originals for part in host_of(telling.entry.article.url).split(".")}


def _avoids(other: _Usage, usage: _Usage, term: str, wholly: bool) -> bool:
    def rates(one: _Usage) -> np.ndarray:
        return np.array([one.counts[term] / one.total, len(one.use(term).articles) / len(one.group.counted)])

    if wholly:  # A reader who has the text at hand would find the word in a quotation or a name too.
        printed = " ".join(line.text for line in other.group.counted[0].document.lines)
        return other.total > 0 and not re.search(rf"\b{re.escape(term)}s?\b", " ".join(printed.lower().split()))
    return other.total > 0 and bool((rates(other) <= AVOIDS * rates(usage)).all())


def _z(usage: _Usage, others: Sequence[_Usage], term: str, uses: int, words: int) -> float:
    """All the groups together have so many `uses` of the term, among so many `words`."""
    counts = [PRIOR_SHARE * uses + sum(one.counts[term] for one in side) for side in ([usage], others)]
    totals = [PRIOR_SHARE * words + sum(one.total for one in side) for side in ([usage], others)]
    odds = [log(count / max(total - count, 1)) for count, total in zip(counts, totals, strict=True)]
    return (odds[0] - odds[1]) / sqrt(1 / counts[0] + 1 / counts[1])


def _word(places: Sequence[_Seen], group: str, avoided_by: list[str], z: float, uses: dict[str, Use]) -> Word:
    written = Counter(seen.written for seen in places if not seen.opens).most_common(1)[0][0]
    examples = [seen.telling.excerpt(seen.index) for seen in places if seen.written == written]
    example = min(examples, key=lambda one: abs(len(one.text) - 120))
    return Word(written, group, avoided_by, round(z, 2), uses, example)
