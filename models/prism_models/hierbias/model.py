"""HierBias: how likely each sentence of an article is to be biased, in what way, and through which words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from prism_models.hierbias.aggregator import CONTEXT, in_context
from prism_models.hierbias.leaders import hide_leaders
from prism_models.runtime.checkpoint import HEADS, read_tensors
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.layers import linear, sigmoid
from prism_models.runtime.memo import Memo
from prism_models.runtime.wording import plain, sentence_pieces, word_spans

TYPES = ("loaded_language", "framing", "informational", "source_restriction")
"""The type head's classes. It has a fifth, for no bias."""

REMEMBERED_SENTENCES = 4096
UNCALIBRATED: dict[str, Any] = {
    "alone": [1.0, 0.0],
    "in_article": [1.0, 0.0],
    "thresholds": {"cautious": 0.7, "balanced": 0.5, "sensitive": 0.3},
    "type_offsets": [0.0] * len(TYPES),
    "word_threshold": 0.5,
    "int8_offset": 0.0,
}
"""What `prism-train calibrate` fits. The first two are a slope and an intercept on the logit.

The last is how much int8 raises the logit on average, which is taken off so that one calibration fits torch and int8.
"""


@dataclass(frozen=True)
class Encoded:
    """What the encoder makes of one sentence, whatever its context."""

    vectors: np.ndarray
    """(pieces, width)"""
    words: np.ndarray
    """(words, 2): the probability that a word is loaded, and that it lies in a span of informational bias."""


@dataclass(frozen=True)
class Bias:
    probability: float
    type: str
    words: list[tuple[int, int]]
    """Offsets in the sentence."""


class HierBias:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._encoder = Encoder(folder, device)
        self._heads = read_tensors(folder / HEADS)
        self.version = self._encoder.manifest.version
        self.settings = UNCALIBRATED | self._encoder.manifest.settings
        self.encode = Memo(self._encode, REMEMBERED_SENTENCES)

    def score(self, sentences: Sequence[str]) -> list[Bias]:
        """Scores the sentences of one article, given in order."""
        encoded = self.encode(sentences)
        logits, types = self.logits(encoded)
        slope, intercept = self.settings["alone" if len(sentences) == 1 else "in_article"]
        names = [TYPES[index] for index in (types + self.settings["type_offsets"]).argmax(axis=1)]
        return [
            Bias(float(probability), name, self.responsible_words(sentence, item, name))
            for sentence, item, probability, name in zip(
                sentences, encoded, sigmoid(slope * logits + intercept), names, strict=True
            )
        ]

    def count_tokens(self, text: str) -> int:
        return len(self._encoder.tokenizer.encode(plain(text)))

    def _encode(self, distinct: list[str]) -> list[Encoded]:
        tokenizer = self._encoder.tokenizer
        pieces = [(text, piece) for text in distinct for piece in sentence_pieces(tokenizer, hide_leaders(text))]
        # The spare last row takes the tokens that belong to no word, which are numbered -1.
        words = {text: np.zeros((len(word_spans(text)) + 1, 2), np.float32) for text in distinct}
        first_states = {}
        for index, states in self._encoder.states([piece.ids for _, piece in pieces]):
            text, piece = pieces[index]
            first_states[index] = states[0].copy()
            np.maximum.at(words[text], piece.words, sigmoid(linear(self._heads, "words", states)))
        vectors: dict[str, list[np.ndarray]] = {text: [] for text in distinct}
        for index, (text, _) in enumerate(pieces):
            vectors[text].append(first_states[index])
        return [Encoded(np.stack(vectors[text]), words[text][:-1]) for text in distinct]

    def logits(self, encoded: Sequence[Encoded], context: int = CONTEXT) -> tuple[np.ndarray, np.ndarray]:
        """Uncalibrated bias (sentences,) and type (sentences, 4) logits. A long sentence takes its worst piece's."""
        vectors = in_context(self._heads, np.concatenate([item.vectors for item in encoded]), context)
        bias, types = linear(self._heads, "binary", vectors)[:, 0], linear(self._heads, "types", vectors)
        ends = np.cumsum([len(item.vectors) for item in encoded])
        worst = [start + bias[start:end].argmax() for start, end in zip([0, *ends], ends, strict=False)]
        return bias[worst] - self.settings["int8_offset"], types[worst, : len(TYPES)]

    def responsible_words(self, sentence: str, encoded: Encoded, kind: str) -> list[tuple[int, int]]:
        """Runs of marked words. Loaded language always has one: its likeliest word."""
        scores = encoded.words[:, int(kind == "informational")]
        threshold = 0.5 if kind == "informational" else self.settings["word_threshold"]
        if kind == "loaded_language":
            threshold = min(threshold, scores.max(initial=0))
        runs: list[tuple[int, int]] = []
        for number, (start, end) in enumerate(word_spans(sentence)):
            if scores[number] >= threshold:
                if number and scores[number - 1] >= threshold:
                    start = runs.pop()[0]
                runs.append((start, end))
        return runs
