"""The reader: one large encoder, for how a writer relates to an indicator and for a second reading of a sentence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from prism_models.runtime.checkpoint import HEADS, read_tensors
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.layers import linear, softmax
from prism_models.runtime.memo import Memo
from prism_models.runtime.wording import plain

RELATIONS = ("contradiction", "entailment", "neutral")
OPPOSES, HOLDS, NEUTRAL = range(3)
"""The paper's alignment score is the probability of HOLDS. Its zero is divided between the other two."""
MAX_TOKENS = 512
REMEMBERED_PAIRS = 16384

Question = tuple[str, str, str]
"""A passage, and a topic's left and right indicators."""


def pair_ids(tokenizer: Tokenizer, passage: str, indicator: str) -> list[int]:
    """Passages are short enough to fit, unless they are not prose; then the passage's end gives way."""
    first, second = (tokenizer.encode(plain(text), add_special_tokens=False) for text in (passage, indicator))
    second.truncate(MAX_TOKENS // 4)
    first.truncate(MAX_TOKENS - 4 - len(second))
    return tokenizer.post_process(first, second).ids


class Reader:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.encoder = Encoder(folder, device)
        self.heads = read_tensors(folder / HEADS)
        self.version, self.settings = self.encoder.manifest.version, self.encoder.manifest.settings
        self.relations = Memo[tuple[str, str], np.ndarray](self._relations, REMEMBERED_PAIRS)
        """For each passage and indicator, the probability of each relation."""

    def sides(self, questions: Sequence[Question]) -> np.ndarray:
        """For each passage, from -1 to 1: holds minus opposes, for the right indicator less the left, halved."""
        pairs = [(passage, indicator) for passage, *indicators in questions for indicator in indicators]
        chances = np.reshape(self.relations(pairs), (-1, 2, len(RELATIONS)))
        left, right = (chances[..., HOLDS] - chances[..., OPPOSES]).T
        return (right - left) / 2

    def _relations(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        logits = np.zeros((len(pairs), len(RELATIONS)))
        for index, states in self.encoder.states([pair_ids(self.encoder.tokenizer, *pair) for pair in pairs]):
            logits[index] = linear(self.heads, "out", np.tanh(linear(self.heads, "dense", states[0])))
        return softmax(logits)
