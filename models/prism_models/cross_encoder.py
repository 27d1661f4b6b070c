"""PRISM's cross-encoder: how a passage's writer relates to an indicator."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from prism_models.checkpoint import HEADS, read_tensors
from prism_models.embedder import Embedder
from prism_models.encoder import Encoder
from prism_models.layers import linear, sigmoid, softmax
from prism_models.memo import Memo
from prism_models.side_prior import side_logits
from prism_models.wording import plain

OPPOSES, HOLDS, NEUTRAL, UNRELATED = range(4)
"""The paper's alignment score is the probability of HOLDS. Its zero is divided among the other three."""

MAX_TOKENS = 512
REMEMBERED_PAIRS = 65536
CAMPS = ("The liberal side is right.", "The conservative side is right.")
"""Indicators that fit any topic. The model is trained on them so that mining can tell a swapped pair."""


def pair_ids(tokenizer: Tokenizer, passage: str, indicator: str) -> list[int]:
    """Passages are short enough to fit, unless they are not prose; then the passage's end gives way."""
    first, second = (tokenizer.encode(plain(text), add_special_tokens=False) for text in (passage, indicator))
    second.truncate(MAX_TOKENS // 4)
    first.truncate(MAX_TOKENS - 4 - len(second))
    return tokenizer.post_process(first, second).ids


def separator(ids: list[int]) -> int:
    """Where a pair's passage ends."""
    return ids.index(ids[-1])


class CrossEncoder:
    def __init__(self, folder: Path, embedder: Embedder, device: str = "cpu") -> None:
        self._encoder = Encoder(folder, device)
        self.heads = read_tensors(folder / HEADS)
        self.version = self._encoder.manifest.version
        self.settings = self._encoder.manifest.settings
        self._remembered = Memo(self._read, REMEMBERED_PAIRS)
        self._priors = Memo[str, float](lambda texts: side_logits(self.heads, embedder, texts), REMEMBERED_PAIRS)

    def read(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Probabilities (pairs, 4) for pairs of a passage and an indicator."""
        return np.array(self._remembered(pairs))

    def _read(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        sequences = [pair_ids(self._encoder.tokenizer, *pair) for pair in pairs]
        priors = np.reshape(self._priors([text for pair in pairs for text in pair]), (-1, 2))
        result = np.zeros((len(pairs), 4))
        for index, states in self._encoder.states(sequences):
            logits = linear(self.heads, "out", np.tanh(linear(self.heads, "dense", states[0])))
            halves = np.stack([half.mean(axis=0) for half in np.split(states, [separator(sequences[index])])])
            passage, indicator = priors[index] + linear(self.heads, "side", halves)[:, 0]
            # The log odds that the two are on the same side. It divides "argues" between holding and opposing.
            same_side = np.logaddexp(0, passage + indicator) - np.logaddexp(passage, indicator)
            holds = sigmoid(logits[HOLDS] - logits[OPPOSES] + same_side)
            result[index] = softmax(logits)
            result[index, [HOLDS, OPPOSES]] = result[index, [HOLDS, OPPOSES]].sum() * np.array([holds, 1 - holds])
        return result

    def indicator_fault(self, left: str, right: str) -> str | None:
        """Why a topic's two indicators are unusable, or None."""
        mutual = self.read([(left, right), (right, left)]).mean(axis=0)
        if mutual[OPPOSES] <= max(mutual[HOLDS], mutual[NEUTRAL]):
            return "indicators do not disagree"
        holds = self.read([(text, camp) for text in (left, right) for camp in CAMPS])[:, HOLDS].reshape(2, 2)
        left_lean, right_lean = holds[:, 1] - holds[:, 0]
        return "indicators are swapped" if left_lean >= right_lean else None
