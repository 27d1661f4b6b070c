"""The default recipe's training pairs, drawn afresh for each epoch from passages labelled for their writer's side."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from prism_models.pack import Pack
from prism_models.prism.cross_encoder import HOLDS, NEUTRAL, OPPOSES, UNRELATED
from prism_models.prism.retrieval import TopicIndex
from prism_models.runtime.embedder import Embedder
from prism_train.data.stance import HELD_OUT_ISSUES, NO_ISSUE, SIDES, SIGNS, Stanced, load_indicators
from prism_train.prism.model import Pair

DISTINCT = 0.42
"""Two issues less alike than this, by cosine, are different enough for one's passage to be unrelated to the other."""
SAME_ISSUE = 0.6
"""A pack's topic this close to its nearest issue counts as that issue."""
MAX_REPORTS = 3600
"""How many passages that take no side an epoch has. They are many, long, and soon learnt."""
UNRELATED_SHARE = 0.1
"""The passages that meet another issue's indicator."""
ARGUMENTS = 500
"""How many of ArgKP's arguments an epoch has."""
RUN = 4
"""This many passages on one issue stay together, so that a batch shows what tells the sides apart within a subject."""


class PairMaker:
    def __init__(
        self, passages: Sequence[Stanced], vectors: np.ndarray, pack: Pack, embedder: Embedder, seed: int
    ) -> None:
        self._rng, self._pack, self._passages = random.Random(seed), pack, passages
        self._indicators = load_indicators()
        issues = list(self._indicators)
        centres = embedder.embed([" ".join(s["left"][:2] + s["right"][:2]) for s in self._indicators.values()])
        self._unlike = {
            issue: [
                other
                for other, cosine in zip(issues, row, strict=True)
                if cosine < DISTINCT and other not in HELD_OUT_ISSUES
            ]
            for issue, row in zip(issues, centres @ centres.T, strict=True)
        }
        index = TopicIndex(pack, embedder)
        closeness = index.vectors @ centres.T  # (topics, issues)
        self._nearest_issue = [issues[row.argmax()] for row in closeness]
        self._is_issue = closeness.max(axis=1) >= SAME_ISSUE
        # The topics that retrieval would offer the cross-encoder for each passage.
        ranked = np.argsort(-index.importance(vectors), axis=1)[:, :8]
        self._offered = {
            passage: [topic for topic in row if self._nearest_issue[topic] not in HELD_OUT_ISSUES]
            for passage, row in zip(passages, ranked.tolist(), strict=True)
        }

    def sided_indicators(self) -> dict[str, int]:
        """Every indicator of the issues and of the pack that may be trained on, with the sign of its side."""
        return {text: SIGNS[side] for sides in self._trained_indicators() for side in SIDES for text in sides[side]}

    def epoch(self, arguments: Sequence[tuple[str, str, bool]]) -> list[Pair]:
        rng = self._rng
        reports = [p for p in self._passages if p.label in ("none", "both") and p.issue != NO_ISSUE]
        chosen = [p for p in self._passages if p.label == "unrelated" or p.label in SIDES and p.issue != NO_ISSUE]
        chosen += rng.sample(reports, min(MAX_REPORTS, len(reports)))
        pairs = [self._pair(passage) for passage in sorted(chosen, key=lambda passage: (passage.issue, rng.random()))]
        pairs += self._indicator_pairs()
        for argument, motion, in_favour in rng.sample(arguments, min(ARGUMENTS, len(arguments))):
            pairs.append(Pair(argument, motion, HOLDS if in_favour else OPPOSES))
        runs = [pairs[start : start + RUN] for start in range(0, len(pairs), RUN)]
        return [pair for run in rng.sample(runs, len(runs)) for pair in run]

    def _pair(self, passage: Stanced) -> Pair:
        rng, offered = self._rng, self._offered[passage]
        side, own = rng.choice(SIDES), SIGNS.get(passage.label, 0)
        if passage.label == "unrelated":
            return Pair(passage.text, getattr(self._pack.topics[rng.choice(offered[:4] or [0])], side), UNRELATED)
        if rng.random() < UNRELATED_SHARE:
            unlike = self._unlike[passage.issue]
            near = [getattr(self._pack.topics[t], side) for t in offered if self._nearest_issue[t] in unlike]
            far = self._indicators[rng.choice(unlike)][side]
            return Pair(passage.text, rng.choice(near if near and rng.random() < 0.5 else far), UNRELATED)
        return Pair(passage.text, self._indicator(passage, side), (NEUTRAL, HOLDS, OPPOSES)[own * SIGNS[side]])

    def _trained_indicators(self) -> list[dict[str, list[str]]]:
        topics = [{"left": [topic.left], "right": [topic.right]} for topic in self._pack.topics]
        every = [*self._indicators.items(), *zip(self._nearest_issue, topics, strict=True)]
        return [sides for issue, sides in every if issue not in HELD_OUT_ISSUES]

    def _indicator_pairs(self) -> Iterator[Pair]:
        """Indicators read against each other, as mining's check reads them."""
        for sides in self._trained_indicators():
            own, other = self._rng.sample(SIDES, 2)
            yield Pair(self._rng.choice(sides[own]), self._rng.choice(sides[other]), OPPOSES)
            for texts in sides.values():
                if len(texts) > 1:
                    for first, second in zip(texts[::2], texts[1::2] + texts[:1], strict=False):
                        yield Pair(first, second, HOLDS)

    def _indicator(self, passage: Stanced, side: str) -> str:
        """One of the issue's own wordings, or that of a pack's topic on the same issue."""
        offered = self._offered[passage][:3]
        mined = [topic for topic in offered if self._is_issue[topic] and self._nearest_issue[topic] == passage.issue]
        if mined and self._rng.random() < 0.6:
            return getattr(self._pack.topics[mined[0]], side)
        return self._rng.choice(self._indicators[passage.issue][side])
