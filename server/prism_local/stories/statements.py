"""Finds what several articles of one group report and no article of another does. It prefers few and sure."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from prism_local.stories.groups import Coverage, Group
from prism_local.stories.report import Statement
from prism_local.stories.tellings import Telling
from prism_local.stories.terms import Terms, terms_of

SENTENCE_WORDS = range(10, 61)
SAME_MEANING = 0.7
SAME_TERMS = 0.35
"""Two sentences report one thing if they are this similar, and the second holds this share of the first's terms."""
NEAR_SPECIFIC = 0.5
"""Two sentences in a row with this share of a statement's names and numbers may report it, in whatever words."""
SPECIFIC_WORTH = 3
"""A name or a number that a group never uses counts as this many plain words, for which it may have others."""
REPEATS = 0.6
"""A statement this similar to one that is listed adds nothing."""

_LEANS_ON_CONTEXT = re.compile(r"\W*(?:He|She|It|They|His|Her|Its|Their|That|This|These|Those|But|And|I|We|You)\b")
_WHOLE = re.compile(r"[\"“‘']?[A-Z].*[.][\"”’']?", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    texts: int
    """How many must report a statement, and how many the other group must have printed."""
    near_meaning: float
    near_terms: float
    """A group may report it too if a sentence is this similar, or two in a row hold this share of its terms."""
    unseen: int
    """How many of its words the other group must never use."""
    most: int
    """For each group."""


BY_GROUP = Rule(texts=2, near_meaning=0.74, near_terms=0.4, unseen=3, most=5)
BY_ARTICLE = Rule(texts=1, near_meaning=0.6, near_terms=0.3, unseen=7, most=3)
"""Stricter, as most sentences differ between two articles, and few come near by chance."""


@dataclass(frozen=True, eq=False)
class _Claim:
    telling: Telling
    index: int
    terms: Terms
    vector: np.ndarray


class _Printed:
    """Every line that a group printed, with its reprints, headlines and teasers: whatever could prove us wrong."""

    def __init__(self, group: Group, terms: dict[Telling, list[Terms]], rule: Rule) -> None:
        self._rule = rule
        self.name, self._vectors = group.name, np.concatenate([telling.vectors for telling in group.printed])
        lines = [line.all for telling in group.printed for line in terms[telling]]
        self._pairs: dict[str, list[int]] = {}
        """By term, the pairs of neighbouring lines that hold it."""
        for at, line in enumerate(lines):
            for term in line | lines[max(at - 1, 0)]:
                self._pairs.setdefault(term, []).append(at)

    def is_far_from(self, claim: _Claim, weights: dict[str, float]) -> bool:
        if (self._vectors @ claim.vector).max() >= self._rule.near_meaning:
            return False
        if len(claim.terms.specific) > 1 and self._most_held(claim.terms.specific, weights) >= NEAR_SPECIFIC:
            return False
        return self._most_held(claim.terms.all, weights) < self._rule.near_terms

    def _most_held(self, terms: frozenset[str], weights: dict[str, float]) -> float:
        held = np.zeros(len(self._vectors))
        for term in terms:
            held[self._pairs.get(term, [])] += weights[term]
        return float(held.max()) / sum(weights[term] for term in terms) if terms else 1.0

    def never_uses(self, terms: Terms) -> bool:
        unseen = {term for term in terms.all if term not in self._pairs}
        return sum(SPECIFIC_WORTH if term in terms.specific else 1 for term in unseen) >= self._rule.unseen


def one_sided_statements(coverage: Coverage) -> list[Statement] | None:
    """None if there are too few texts to tell."""
    rule = BY_ARTICLE if coverage.is_article_by_article else BY_GROUP
    groups = [group for group in coverage.compared if len(group.printed) >= rule.texts]
    if len(groups) < 2 or all(len(group.counted) < rule.texts for group in groups):
        return None
    terms = {telling: [terms_of(line.text) for line in telling.document.lines] for telling in coverage.originals}
    weights, printed = _rarities(list(terms.values())), {group: _Printed(group, terms, rule) for group in groups}
    statements = []
    for group in groups:
        claims = [claim for telling in group.counted for claim in _claims(telling, terms[telling], coverage.story)]
        found = []
        for reports in _reported_alike(claims, weights):
            if len({claim.telling.publisher if group.kind == "lean" else claim for claim in reports}) >= rule.texts:
                others = (printed[other] for other in groups if other is not group)
                if silent := [other.name for other in others if _is_silent(other, reports, weights)]:
                    found.append((reports, silent))
        found.sort(key=lambda one: (-len(one[1]), -len(one[0]), -float(one[0][0].vector @ coverage.story)))
        listed: list[list[_Claim]] = []
        for reports, silent in found:
            if len(listed) < rule.most and not any(_repeats(reports, earlier) for earlier in listed):
                listed.append(reports)
                statements.append(Statement(group.name, silent, [c.telling.excerpt(c.index) for c in reports]))
    return statements


def _rarities(articles: Sequence[Sequence[Terms]]) -> dict[str, float]:
    lines = {line.all for lines in articles for line in lines}
    return {term: log(1 + len(lines) / n) for term, n in Counter(term for line in lines for term in line).items()}


def _claims(telling: Telling, terms: Sequence[Terms], story: np.ndarray) -> Iterator[_Claim]:
    """The sentences that can be understood out of their article."""
    for index in telling.on_story(story):
        text, (start, end, _) = telling.document.sentences[index], telling.document.segments[index]
        stands_alone = _WHOLE.fullmatch(text) and not _LEANS_ON_CONTEXT.match(text)
        if stands_alone and len(text.split()) in SENTENCE_WORDS and telling.document.quoted_share(start, end) < 1:
            own = terms[index + bool(telling.document.headline)]
            yield _Claim(telling, index, own, telling.sentence_vectors[index])


def _reported_alike(claims: Sequence[_Claim], weights: dict[str, float]) -> Iterator[list[_Claim]]:
    """Each claim, followed by the closest one of each other article that says the same."""
    vectors = np.array([claim.vector for claim in claims])
    for claim in claims:
        similar, reports = vectors @ claim.vector, {claim.telling: claim}
        needed = SAME_TERMS * sum(weights[term] for term in claim.terms.all)
        for at in sorted(np.flatnonzero(similar >= SAME_MEANING).tolist(), key=lambda at: -similar[at]):
            if sum(weights[term] for term in claim.terms.all & claims[at].terms.all) >= needed:
                reports.setdefault(claims[at].telling, claims[at])
        yield list(reports.values())


def _is_silent(other: _Printed, reports: Sequence[_Claim], weights: dict[str, float]) -> bool:
    """What the other group lacks must be what the reports have in common, and not one writer's extra detail."""
    common = Terms(frozenset.intersection(*(claim.terms.all for claim in reports)), reports[0].terms.specific)
    return other.never_uses(common) and all(other.is_far_from(claim, weights) for claim in reports)


def _repeats(reports: Sequence[_Claim], earlier: Sequence[_Claim]) -> bool:
    """The same again, or the next sentence of the same passage."""
    return any(
        one.vector @ other.vector >= REPEATS or (one.telling is other.telling and abs(one.index - other.index) == 1)
        for one in reports
        for other in earlier
    )
