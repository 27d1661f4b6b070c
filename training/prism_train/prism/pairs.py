"""The default recipe's training pairs, drawn afresh for each epoch from passages labelled for their writer's side."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from prism_models.cross_encoder import CAMPS, HOLDS, NEUTRAL, OPPOSES, UNRELATED
from prism_models.embedder import Embedder
from prism_models.pack import Pack
from prism_models.retrieval import TopicIndex
from prism_train.data.stance import (
    HELD_OUT_ISSUES,
    NO_ISSUE,
    SIDES,
    Stanced,
    load_argkp,
    load_indicators,
    load_real,
    load_written,
)
from prism_train.prism.model import Pair

DISTINCT = 0.42
"""Two issues less alike than this, by cosine, are different enough for one's passage to be unrelated to the other."""
SAME_ISSUE = 0.6
"""A pack's topic this close to its nearest issue counts as that issue."""
ARGUMENTS = 400
"""How many of ArgKP's arguments an epoch has."""


class PairMaker:
    def __init__(self, data: Path, pack: Pack, embedder: Embedder, seed: int) -> None:
        self._rng, self._pack = random.Random(seed), pack
        self._written = [passage for passage in load_written() if passage.issue not in HELD_OUT_ISSUES]
        self._real = [passage for passage in load_real(data, "train") if passage.issue not in HELD_OUT_ISSUES]
        self.passages = self._written + self._real
        self._arguments = load_argkp(data)
        self._indicators = load_indicators()
        issues = list(self._indicators)
        vectors = embedder.embed([" ".join(s["left"][:2] + s["right"][:2]) for s in self._indicators.values()])
        self._unlike = {
            issue: [
                other
                for other, cosine in zip(issues, row, strict=True)
                if cosine < DISTINCT and other not in HELD_OUT_ISSUES
            ]
            for issue, row in zip(issues, vectors @ vectors.T, strict=True)
        }
        index = TopicIndex(pack, embedder)
        closeness = index.vectors @ vectors.T  # (topics, issues)
        self._nearest_issue = [issues[row.argmax()] for row in closeness]
        self._is_issue = closeness.max(axis=1) >= SAME_ISSUE
        # The topics that retrieval would offer the cross-encoder for each passage.
        texts = [passage.text for passage in self.passages]
        ranked = np.argsort(-index.importance(embedder.embed(texts)), axis=1)[:, :8]
        self._offered = {
            text: [topic for topic in row if self._nearest_issue[topic] not in HELD_OUT_ISSUES]
            for text, row in zip(texts, ranked.tolist(), strict=True)
        }

    def sided_texts(self) -> dict[str, bool]:
        """Every training text that takes a side, and whether it is the right's."""
        texts = {passage.text: passage.label == "right" for passage in self.passages if passage.label in SIDES}
        texts |= {
            text: side == "right" for sides in self._trained_indicators() for side in SIDES for text in sides[side]
        }
        return texts | dict(zip(CAMPS, (False, True), strict=True))

    def epoch(self) -> list[Pair]:
        rng = self._rng
        # Written reports are the hard negatives, and few, so they meet both indicators.
        pairs = [pair for p in self._written for pair in self._pairs(p, both=p.label not in SIDES)]
        pairs += [pair for passage in self._real for pair in self._pairs(passage, both=False)]
        pairs += self._indicator_pairs()
        for argument, motion, in_favour in rng.sample(self._arguments, min(ARGUMENTS, len(self._arguments))):
            pairs.append(Pair(argument, motion, HOLDS if in_favour else OPPOSES))
        return rng.sample(pairs, len(pairs))

    def _pairs(self, passage: Stanced, both: bool) -> Iterator[Pair]:
        rng, offered = self._rng, self._offered[passage.text]
        if passage.label == "unrelated":
            for topic in rng.sample(offered[:4], min(2, len(offered))):
                yield Pair(passage.text, getattr(self._pack.topics[topic], rng.choice(SIDES)), UNRELATED)
        if passage.issue == NO_ISSUE:
            return
        for side in SIDES if both else [rng.choice(SIDES)]:
            yield Pair(passage.text, self._indicator(passage, side), _relation(passage.label, side), SIDES.index(side))
        if rng.random() < 0.2:
            unlike, side = self._unlike[passage.issue], rng.choice(SIDES)
            near = [getattr(self._pack.topics[t], side) for t in offered if self._nearest_issue[t] in unlike]
            far = self._indicators[rng.choice(unlike)][side]
            yield Pair(passage.text, rng.choice(near if near and rng.random() < 0.6 else far), UNRELATED)

    def _indicator(self, passage: Stanced, side: str) -> str:
        """One of the issue's own wordings, or that of a pack's topic on the same issue."""
        offered = self._offered[passage.text][:3]
        mined = [topic for topic in offered if self._is_issue[topic] and self._nearest_issue[topic] == passage.issue]
        if mined and self._rng.random() < 0.6:
            return getattr(self._pack.topics[mined[0]], side)
        return self._rng.choice(self._indicators[passage.issue][side])

    def _trained_indicators(self) -> list[dict[str, list[str]]]:
        topics = [{"left": [topic.left], "right": [topic.right]} for topic in self._pack.topics]
        every = [*self._indicators.items(), *zip(self._nearest_issue, topics, strict=True)]
        return [sides for issue, sides in every if issue not in HELD_OUT_ISSUES]

    def _indicator_pairs(self) -> Iterator[Pair]:
        """Indicators read as passages, against a camp and against each other, as mining's checks read them."""
        for sides in self._trained_indicators():
            for own in SIDES:
                for text in sides[own]:
                    side = self._rng.randrange(2)
                    others = [other for other in sides[SIDES[side]] if other != text]
                    indicator = self._rng.choice(others) if others and self._rng.random() < 0.6 else CAMPS[side]
                    yield Pair(text, indicator, _relation(own, SIDES[side]), side)


def _relation(label: str, side: str) -> int:
    return NEUTRAL if label not in SIDES else HOLDS if label == side else OPPOSES
