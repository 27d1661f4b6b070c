"""HierBias's verdict: the reader reads again the sentences that the first reading left in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from prism_models.hierbias.classes import WEAK_SOURCING
from prism_models.hierbias.encoding import encode
from prism_models.hierbias.model import REMEMBERED_SENTENCES, Logits, Reading
from prism_models.reader import Reader
from prism_models.runtime.layers import sigmoid
from prism_models.runtime.memo import Memo

QUESTIONS = ("any", "own", "weak", "alone")
"""Is it biased? Is the bias the writer's? Is it weakly sourced? Is it biased, if it is the whole text?"""
_UNCALIBRATED = [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0, 0, -9], [1, 0, 0, 0, 0]]


@dataclass(frozen=True)
class Calibration:
    """What `prism-train calibrate` fits, and the thresholds that go with it."""

    first: list[list[float]] = field(default_factory=lambda: [[*row] for row in _UNCALIBRATED])
    second: list[list[float]] = field(default_factory=list)
    """Weights from `features` to the log-odds of each of `QUESTIONS`: after one reading, and after both."""
    doubt: list[float] = field(default_factory=lambda: [1.0, 1.0])
    """The reader gets a sentence whose first probability lies between these."""
    thresholds: dict[str, float] = field(default_factory=lambda: {"cautious": 0.7, "balanced": 0.5, "sensitive": 0.3})
    type_offsets: list[float] = field(default_factory=lambda: [0.0] * WEAK_SOURCING)
    """For the other types."""
    word_threshold: float = 0.5
    in_article: float = 0.5
    """A sentence less likely than this to be the article's is set aside."""


class Candidate(NamedTuple):
    reading: Reading
    has_own_words: bool
    has_others_words: bool
    alone: bool = False


@dataclass(frozen=True)
class Bias:
    probability: float
    is_own: bool
    """Whether that is of bias that is the writer's, or of bias in somebody else's words."""
    weak_sourcing: float
    logits: Logits
    """The mean of the readings."""


def features(first: Logits, second: Logits | None = None) -> np.ndarray:
    """The first reading's logits, how much of its loaded wording is attributed, a constant, and the second's logits."""

    def of(logits: Logits) -> list[float]:
        rivals = np.logaddexp.reduce(np.delete(logits.types, WEAK_SOURCING))
        return [*logits.bias, -np.logaddexp(0, rivals - logits.types[WEAK_SOURCING])]

    loaded = first.role("loaded")
    attributed = loaded @ first.role("content") / (loaded.sum() + 1e-6)
    return np.array([*of(first), attributed, 1, *(of(second) if second else ())])


class SecondReading:
    def __init__(self, reader: Reader, settings: dict[str, Any]) -> None:
        self.calibration, self._heads = Calibration(**settings), reader.heads
        self._encode = Memo(partial(encode, reader.encoder, reader.heads), REMEMBERED_SENTENCES)

    def read(self, readings: Sequence[Reading]) -> list[Logits]:
        encoded = self._encode([reading.line.text for reading in readings])
        return [Logits.of(self._heads, item.vectors, item.words) for item in encoded]

    def judge(self, candidates: Sequence[Candidate]) -> list[Bias]:
        low, high = self.calibration.doubt
        verdicts = [self._verdict(candidate, None) for candidate in candidates]
        doubtful = [at for at, bias in enumerate(verdicts) if low <= bias.probability < high]
        for at, second in zip(doubtful, self.read([candidates[at].reading for at in doubtful]), strict=True):
            verdicts[at] = self._verdict(candidates[at], second)
        return verdicts

    def _verdict(self, candidate: Candidate, second: Logits | None) -> Bias:
        logits = candidate.reading.logits
        weights = np.array(self.calibration.second if second else self.calibration.first)
        anybodys, own, weak, alone = sigmoid(weights @ features(logits, second)).tolist()
        own = max(own, weak)
        is_own = candidate.has_own_words and (not candidate.has_others_words or own >= anybodys / 2)
        if second:
            logits = Logits(
                (logits.bias + second.bias) / 2, (logits.types + second.types) / 2, (logits.words + second.words) / 2
            )
        in_context = (own if is_own else anybodys) * candidate.reading.in_article
        return Bias(max(alone, weak) if candidate.alone else in_context, is_own, weak, logits)
