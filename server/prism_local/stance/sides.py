"""The one rule from passages' scores to a side, for a paragraph as for a long read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from prism_local.report import Stance, TopicStance


@dataclass(frozen=True)
class SideRule:
    """What `prism-train calibrate` fits."""

    argues: float = 0.5
    """How likely it must be that the writer argues in a passage, for the reader to get it."""
    passages: int = 6
    """The most that it gets on one topic."""
    doubt: float = 1.0
    """A topic's score starts from this many passages' worth of no side, in a text that has as many more."""
    side: float = 0.3
    """The score that names a side."""
    sure: float = 0.0
    """A passage that scores nearer to zero than this takes no side. Its sign would be little better than a guess."""

    def counted(self, scores: Iterable[float]) -> list[float]:
        return [score if abs(score) >= self.sure else 0.0 for score in scores]

    def score(self, scores: Sequence[float], unread: int) -> float:
        """From the scores of the passages that were read, and how many others the text has on the topic."""
        return sum(scores) / (len(scores) + min(self.doubt, unread)) if len(scores) else 0.0

    def is_settled(self, scores: Sequence[float], unread: int) -> bool:
        """Whether the side would be named even if the rest that may be read took none."""
        return abs(self.score([*scores, *[0.0] * (self.passages - len(scores))], unread)) >= self.side

    def stance(self, scores: Sequence[float], unread: int) -> Stance:
        score = self.score(scores, unread)
        if abs(score) >= self.side:
            return "left" if score < 0 else "right"
        each_way = (self.score(np.maximum(sign * np.array(scores), 0).tolist(), unread) for sign in (-1, 1))
        return "mixed" if min(each_way) >= self.side else "none"


def overall_lean(topics: Sequence[TopicStance]) -> float | None:
    """The topics' scores, averaged by relevance."""
    return round(sum(t.score * t.relevance for t in topics) / sum(t.relevance for t in topics), 4) if topics else None
