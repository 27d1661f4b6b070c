"""HierBias's first reading: a small encoder reads every sentence, and the aggregator puts each in its context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prism_models.hierbias.aggregator import CONTEXT, from_context, needed, places
from prism_models.hierbias.classes import ANY, ROLES, TYPES, VOICES
from prism_models.hierbias.comments import comment_chances
from prism_models.hierbias.encoding import Encoded, encode
from prism_models.runtime.checkpoint import HEADS, Tensors, read_tensors
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.layers import linear, sigmoid, softmax
from prism_models.runtime.memo import Memo
from prism_models.runtime.wording import plain

REMEMBERED_SENTENCES = 4096


class Line(NamedTuple):
    """A sentence or the headline, as it is read."""

    text: str
    number: int
    """From 1. The headline is 0."""
    opens_paragraph: bool


@dataclass(frozen=True)
class Logits:
    """One reading's view of a sentence's bias, uncalibrated."""

    bias: np.ndarray
    """For `ANY` and `OWN`."""
    types: np.ndarray
    words: np.ndarray
    """(words, roles): probabilities."""

    @classmethod
    def of(cls, heads: Tensors, vectors: np.ndarray, words: np.ndarray) -> "Logits":
        """A long sentence takes its worst piece's."""
        bias = linear(heads, "bias", vectors)
        worst = bias[:, ANY].argmax()
        return cls(bias[worst], linear(heads, "types", vectors[worst])[: len(TYPES)], words)

    def role(self, name: str) -> np.ndarray:
        return self.words[:, ROLES.index(name)]


@dataclass(frozen=True)
class Reading:
    line: Line
    logits: Logits
    voices: np.ndarray
    """The probability that most of its words are those of each of `VOICES`."""
    in_article: float
    argues: float
    """The probability that the writer takes a position in it."""

    @property
    def voice(self) -> str:
        return VOICES[0 if self.voices[0] >= 0.5 else 1 + self.voices[1:].argmax()]


class HierBias:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._encoder = Encoder(folder, device)
        self._heads = read_tensors(folder / HEADS)
        self.version, self.settings = self._encoder.manifest.version, self._encoder.manifest.settings
        self.encode = Memo(partial(encode, self._encoder, self._heads), REMEMBERED_SENTENCES)

    def read(self, lines: Sequence[Line], first: int | None = None, context: int = CONTEXT) -> list[Reading]:
        """One article's lines, given in order. With `first`, only so many, and they are as they would be without."""
        first = min(first or len(lines), len(lines))
        encoded = self.encode([line.text for line in lines[: needed(len(lines), first, context)]])
        heads, (vectors, added) = self._heads, (part[:first] for part in self.in_context(encoded, lines, context))
        voices = softmax(linear(heads, "voice", vectors))
        belongs, argues = (sigmoid(linear(heads, name, vectors))[:, 0] for name in ("in_article", "argues"))
        in_article = (belongs * (1 - comment_chances(heads, vectors))).tolist()
        logits = [Logits.of(heads, item.vectors + own, item.words) for item, own in zip(encoded, added, strict=False)]
        return [Reading(*parts) for parts in zip(lines, logits, voices, in_article, argues.tolist(), strict=False)]

    def in_context(
        self, encoded: Sequence[Encoded], lines: Sequence[Line], context: int = CONTEXT
    ) -> tuple[np.ndarray, np.ndarray]:
        """The vectors of the lines whose windows are encoded, and the part of each that its neighbours added."""
        means, (_, numbers, openings) = np.stack([e.vectors.mean(axis=0) for e in encoded]), zip(*lines, strict=True)
        added = from_context(self._heads, means, places(numbers, openings)[: len(means)], len(lines), context)
        return means[: len(added)] + added, added

    def count_tokens(self, text: str) -> int:
        return len(self._encoder.tokenizer.encode(plain(text)))
