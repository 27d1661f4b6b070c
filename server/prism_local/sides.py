"""Turns the cross-encoder's readings into a score and, only on evidence, a side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_local.passages import Passage
from prism_local.report import Stance, TopicStance
from prism_models.cross_encoder import HOLDS, UNRELATED
from prism_models.pack import Topic


@dataclass(frozen=True)
class Rules:
    """The thresholds of stance. A model's own settings override them."""

    min_importance: float = 0.25
    """The least Equation 1 score at which a passage concerns a topic."""
    min_further: float = 0.38
    """The score that any topic but the first must reach on some passage."""
    min_share: float = 0.1
    enough_chars: int = 1000
    """A topic's passages must make up `min_share` of the text, or this many characters."""
    same_topic: float = 0.45
    """Of two topics this close, by cosine, only the more important is listed."""
    max_topics: int = 3
    """How many are listed for an article of ordinary length; one more for each 50 passages."""
    min_related: float = 0.5
    further_related: float = 0.9
    """How sure the cross-encoder must be that a passage is on the topic, and on some passage for any but the first."""
    side_alone: float = 0.5
    side_among: float = 0.5
    """The score that names a side in a text of a few passages, and in a longer one."""
    wording_weight: float = 0.5
    topic_weight: float = 1.0
    """What `summary.lean` takes from the article's wording, and from its topic scores."""


@dataclass(frozen=True)
class Reading:
    topic: Topic
    passages: Sequence[Passage]
    importance: np.ndarray
    """(passages,)"""
    probabilities: np.ndarray
    """(passages, 2, 4): the cross-encoder's classes for the left and the right indicator."""

    @property
    def related(self) -> np.ndarray:
        return 1 - self.probabilities[:, :, UNRELATED].mean(axis=1)

    @property
    def scores(self) -> np.ndarray:
        """Right minus left for each passage. A quotation scores nothing."""
        holds = self.probabilities[:, :, HOLDS]
        return (holds[:, 1] - holds[:, 0]) * [passage.own_voice for passage in self.passages]

    @property
    def score(self) -> float:
        """A weighted mean in which a passage that argues outweighs one that reports: op-eds state facts too."""
        weights = (self.related + 1e-6) * (0.25 + np.abs(self.scores))
        return float(self.scores @ weights / weights.sum())


def judge(readings: Sequence[Reading], passage_count: int, rules: Rules) -> list[TopicStance]:
    """The topics that the cross-encoder confirms, each with its stance and evidence."""
    threshold = rules.side_alone if passage_count <= 3 else rules.side_among
    topics: list[TopicStance] = []
    for reading in readings:
        related = reading.related >= rules.min_related
        if reading.related.max() < (rules.further_related if topics else rules.min_related):
            continue
        left, right = (related & (side * reading.scores >= threshold) for side in (-1, 1))
        stance: Stance
        if reading.score <= -threshold and left.any():
            stance, shown = "left", left
        elif reading.score >= threshold and right.any():
            stance, shown = "right", right
        elif left.any() and right.any():
            stance, shown = "mixed", left | right
        else:
            stance, shown = "none", related
        evidence = [index for at in np.flatnonzero(shown).tolist() for index in reading.passages[at].sentences]
        topic, relevance = reading.topic, round(float(reading.importance.max()), 4)
        topics.append(
            TopicStance(
                topic.id, topic.name, topic.left, topic.right, relevance, round(reading.score, 4), stance, evidence
            )
        )
    return topics


def topic_lean(topics: Sequence[TopicStance]) -> float:
    """The topics' scores, averaged by relevance."""
    return sum(t.score * t.relevance for t in topics) / sum(t.relevance for t in topics) if topics else 0.0


def overall_lean(topics: Sequence[TopicStance], wording: float, text_chars: int, rules: Rules) -> float | None:
    """The wording model was fitted to whole articles, so it counts for less on a shorter text."""
    if not topics:
        return None
    trust = min(1.0, text_chars / 2000)
    return round(math.tanh(rules.wording_weight * trust * wording + rules.topic_weight * topic_lean(topics)), 4)
