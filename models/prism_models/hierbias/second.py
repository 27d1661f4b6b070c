"""HierBias's verdict: the reader reads again the sentences that the first reading left in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from prism_models.hierbias.encoding import encode
from prism_models.hierbias.model import REMEMBERED_SENTENCES, Logits, Reading
from prism_models.reader import Reader
from prism_models.runtime.layers import sigmoid
from prism_models.runtime.memo import Memo


@dataclass(frozen=True)
class Calibration:
    """What `prism-train calibrate` fits."""

    first: list[list[float]] = field(default_factory=lambda: [[1, 0, 0, 0], [0, 1, 0, 0]])
    second: list[list[float]] = field(default_factory=lambda: [[1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0]])
    """Weights from `features` to the log-odds of bias in others' words, and of the writer's: after each reading."""
    doubt: list[float] = field(default_factory=lambda: [1.0, 1.0])
    """The reader gets a sentence whose first probability lies between these."""
    alone: list[float] = field(default_factory=lambda: [1.0, 0.0])
    """A slope and an intercept on the log-odds, for a text of one sentence."""
    thresholds: dict[str, float] = field(default_factory=lambda: {"cautious": 0.7, "balanced": 0.5, "sensitive": 0.3})
    type_offsets: list[float] = field(default_factory=lambda: [0.0] * 4)
    word_threshold: float = 0.5
    in_article: float = 0.5
    """A sentence less likely than this to be the article's is set aside."""


@dataclass(frozen=True)
class Bias:
    others: float
    own: float
    """The probabilities of bias in somebody else's words, and in the writer's."""
    logits: Logits
    """The mean of the readings."""


def features(first: Logits, second: Logits | None = None) -> np.ndarray:
    """A constant, how much of the loaded wording is attributed to somebody, and each reading's logits."""
    loaded = first.role("loaded")
    attributed = loaded @ first.role("content") / (loaded.sum() + 1e-6)
    return np.array([*first.bias, attributed, 1, *(second.bias if second else ())])


class SecondReading:
    def __init__(self, reader: Reader, settings: dict[str, Any]) -> None:
        self.calibration, self._heads = Calibration(**settings), reader.heads
        self._encode = Memo(partial(encode, reader.encoder, reader.heads), REMEMBERED_SENTENCES)

    def read(self, readings: Sequence[Reading]) -> list[Logits]:
        encoded = self._encode([reading.line.text for reading in readings])
        return [Logits.of(self._heads, item.vectors, item.words) for item in encoded]

    def judge(self, readings: Sequence[Reading], alone: bool = False) -> list[Bias]:
        low, high = self.calibration.doubt
        verdicts = [self._verdict(reading.logits, None, alone) for reading in readings]
        doubtful = [at for at, bias in enumerate(verdicts) if low <= max(bias.own, bias.others) < high]
        for at, second in zip(doubtful, self.read([readings[at] for at in doubtful]), strict=True):
            verdicts[at] = self._verdict(readings[at].logits, second, alone)
        return verdicts

    def _verdict(self, first: Logits, second: Logits | None, alone: bool) -> Bias:
        odds = np.array(self.calibration.second if second else self.calibration.first) @ features(first, second)
        slope, intercept = self.calibration.alone if alone else (1, 0)
        others, own = sigmoid(slope * odds + intercept).tolist()
        if second:
            first = Logits(
                (first.bias + second.bias) / 2, (first.types + second.types) / 2, (first.words + second.words) / 2
            )
        return Bias(others, own, first)
