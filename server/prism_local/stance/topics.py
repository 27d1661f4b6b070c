"""Chooses an article's topics: the one that fits it as a whole, and those of its parts if it turns to another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_models.prism.retrieval import TopicIndex
from prism_models.runtime.embedder import unit

HEADLINE_SHARE = 0.15
LEAD_SENTENCES = 4
"""The first sentence counts double, and the extra halves within about this many."""
MAX_TOPICS = 3
CUTS = np.linspace(0.25, 0.75, 11)
"""Where a text may turn from one topic to another, as shares of its length. So each has a quarter of it or more."""


@dataclass(frozen=True)
class TopicRule:
    """What `prism-train calibrate` fits."""

    whole: float = 0.26
    """The importance that the whole article must give its main topic."""
    part: float = 0.32
    apart: float = 0.15
    """A further topic needs a part of the text that gives it `part`, and gives the main topic less than `apart`."""


@dataclass(frozen=True)
class Retrieved:
    whole: np.ndarray
    """(topics,): importance for the whole article."""
    parts: np.ndarray
    """(parts, topics): for what comes before each cut, and for what comes after it."""
    lines: np.ndarray
    """(lines, topics): for the headline, if there is one, and for each sentence, read with its paragraph."""

    def choose(self, rule: TopicRule) -> dict[int, float]:
        """Each listed topic's relevance, the main topic first."""
        main = int(self.whole.argmax())
        listed = {main: float(self.whole[main])} if self.whole[main] >= rule.whole else {}
        topics, strengths = self.parts.argmax(axis=1), self.parts.max(axis=1)
        own = (strengths >= rule.part) & ((topics == main) | (self.parts[:, main] < rule.apart))
        if listed or {main} < set(topics[own]):
            for at in sorted(np.flatnonzero(own).tolist(), key=lambda at: (topics[at] != main, -strengths[at])):
                listed.setdefault(int(topics[at]), float(max(self.whole[topics[at]], strengths[at] / 2)))
        return dict(list(listed.items())[:MAX_TOPICS])


def line_weights(texts: Sequence[str], has_headline: bool) -> np.ndarray:
    """How much each line says about what the article is about. They sum to one."""
    body = texts[has_headline:]
    weights = np.sqrt([len(text) for text in body]) * (1 + 0.5 ** (np.arange(len(body)) / LEAD_SENTENCES))
    weights = weights / weights.sum()
    return np.array([HEADLINE_SHARE, *weights * (1 - HEADLINE_SHARE)] if has_headline else weights, np.float32)


def retrieve(index: TopicIndex, texts: Sequence[str], vectors: np.ndarray, paragraphs: np.ndarray) -> Retrieved:
    """Each line has a text, a vector and the number of its paragraph, or part of one. The headline's is 0."""
    weighted = vectors * line_weights(texts, not paragraphs[0])[:, None]
    around = np.zeros((paragraphs.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(around, paragraphs, weighted)
    sums, shares = np.cumsum(weighted, axis=0), np.cumsum([len(text) for text in texts]) / sum(map(len, texts))
    possible = np.flatnonzero((shares >= CUTS[0]) & (shares <= CUTS[-1]))
    before = sums[np.unique(possible[np.abs(shares[possible, None] - CUTS).argmin(axis=0)]) if len(possible) else []]
    parts = index.importance(np.concatenate([before, sums[-1] - before]))
    return Retrieved(index.importance(sums[-1:])[0], parts, index.importance(vectors + unit(around)[paragraphs]))
