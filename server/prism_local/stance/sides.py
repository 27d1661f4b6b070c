"""Turns the cross-encoder's readings into a score and, only on evidence, a side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_local.report import Stance, TopicStance
from prism_local.text.passages import Passage
from prism_models.pack import Topic
from prism_models.prism.cross_encoder import HOLDS, UNRELATED

FEW_PASSAGES = 3


@dataclass(frozen=True)
class Rules:
    """The thresholds of stance. A model's own settings override them."""

    min_importance: float = 0.25
    """The least Equation 1 score at which a passage concerns a topic."""
    min_in_long: float = 0.33
    """What a long text must reach somewhere to have any topic: among many sentences, one passes a low bar by chance."""
    min_further: float = 0.35
    """The score that any topic but the first must reach on some passage."""
    min_share: float = 0.1
    enough_chars: int = 1000
    """A topic's passages must make up `min_share` of the text, or this many characters."""
    same_topic: float = 0.45
    """Of two topics this close, by cosine, only the more important is listed."""
    max_topics: int = 3
    """How many are listed for an article of ordinary length; one more for each 50 passages."""
    min_related: float = 0.5
    further_related: float = 0.85
    """How sure the cross-encoder must be that a passage is on the topic, and on some passage for any but the first."""
    side_alone: float = 0.5
    side_among: float = 0.7
    """The score that names a side in a text of a few passages, and in a longer one. Evidence must reach the first."""
    side_weak: float = 0.5
    weak_wording: float = 0.5
    """In a longer text, `side_weak` is enough, but the wording vetoes it unless it leans this far the same way."""
    side_new_topic: float = 0.5
    """The least score that names a side on a topic unlike any that the model was trained on."""
    mixed: float = 0.7
    """The score that a passage of each side must reach for `mixed`."""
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
    known: bool = True
    """Whether the model was trained on such a topic."""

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
        """How surely the writer argues, times which way. For one passage, that is its right minus left.

        Op-eds state facts too, so the first is judged on the two passages that argue most. The second pools the
        passages' log-odds, as Stouffer's method does, so that several that lean one way outweigh one.
        """
        left, right = self.probabilities[:, :, HOLDS].T + 1e-9
        argues = np.minimum(left + right, 1) * [passage.own_voice for passage in self.passages]
        direction = argues @ np.log(right / left) / (np.linalg.norm(argues) + 1e-9)
        return float(np.sort(argues)[-2:].mean() * np.tanh(direction / 2))


@dataclass(frozen=True)
class Whole:
    """What is known of a text's political passages taken together."""

    passages: int
    characters: int
    wording: float
    """Which side's outlets their wording resembles; positive for the right."""


def judge(readings: Sequence[Reading], whole: Whole, rules: Rules) -> list[TopicStance]:
    """The topics that the cross-encoder confirms, each with its stance and evidence."""
    topics: list[TopicStance] = []
    for reading in readings:
        related = reading.related >= rules.min_related
        if reading.related.max() < (rules.further_related if topics else rules.min_related):
            continue
        floor = 0.0 if reading.known else rules.side_new_topic
        left_bar, right_bar = (max(floor, _threshold(side, whole, rules)) for side in (-1, 1))
        left, right = (related & (side * reading.scores >= rules.side_alone) for side in (-1, 1))
        stance: Stance
        if reading.score <= -left_bar and left.any():
            stance, shown = "left", left
        elif reading.score >= right_bar and right.any():
            stance, shown = "right", right
        elif (
            left.any() and right.any() and min(-reading.scores[left].min(), reading.scores[right].max()) >= rules.mixed
        ):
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


def _threshold(side: int, whole: Whole, rules: Rules) -> float:
    if whole.passages <= FEW_PASSAGES:
        return rules.side_alone
    return min(rules.side_weak, rules.side_among) if side * whole.wording >= rules.weak_wording else rules.side_among


def topic_lean(topics: Sequence[TopicStance]) -> float:
    """The topics' scores, averaged by relevance."""
    return sum(t.score * t.relevance for t in topics) / sum(t.relevance for t in topics) if topics else 0.0


def overall_lean(topics: Sequence[TopicStance], whole: Whole, rules: Rules) -> float | None:
    """The wording model was fitted to whole articles, so it counts for less on a shorter text."""
    if not topics:
        return None
    trust = min(1.0, whole.characters / 2000)
    return round(math.tanh(rules.wording_weight * trust * whole.wording + rules.topic_weight * topic_lean(topics)), 4)
