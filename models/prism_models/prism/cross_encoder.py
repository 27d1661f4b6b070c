"""PRISM's cross-encoder: how a passage's writer relates to an indicator."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from prism_models.prism.side_prior import DUALS, SidePrior
from prism_models.runtime.checkpoint import HEADS, read_tensors
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.layers import linear, sigmoid, softmax
from prism_models.runtime.memo import Memo
from prism_models.runtime.wording import plain

OPPOSES, HOLDS, NEUTRAL, UNRELATED = range(4)
"""The paper's alignment score is the probability of HOLDS. Its zero is divided among the other three."""

MAX_TOKENS = 512
REMEMBERED_PAIRS = 65536
MAY_ARGUE = 0.25
"""A passage less likely than this to argue is not read against the second indicator."""
REVERSED, FACING_SLOPE = -0.7, 4.0
UNFAMILIAR = 0.4
KNOWN_GAP = 1.0
"""The prior puts the indicators of a topic that it was trained on about 2 apart, and those of a new one about 0.3."""
AGREEING, GAP_ALLOWANCE = 0.6, 0.1
"""Two indicators agree if each holds the other with this probability, plus so much for each unit between them."""
UNCALIBRATED_CUES = {"agreement": 1.0, "prior": 3.5}

Question = tuple[str, str, str]
"""A passage, and a topic's left and right indicators."""


def pair_ids(tokenizer: Tokenizer, passage: str, indicator: str) -> list[int]:
    """Passages are short enough to fit, unless they are not prose; then the passage's end gives way."""
    first, second = (tokenizer.encode(plain(text), add_special_tokens=False) for text in (passage, indicator))
    second.truncate(MAX_TOKENS // 4)
    first.truncate(MAX_TOKENS - 4 - len(second))
    return tokenizer.post_process(first, second).ids


class CrossEncoder:
    def __init__(self, folder: Path, embedder: Embedder, device: str = "cpu") -> None:
        self._encoder = Encoder(folder, device)
        self.heads = read_tensors(folder / HEADS)
        self.version = self._encoder.manifest.version
        self.settings = dict(self._encoder.manifest.settings)
        self.cue_weights: dict[str, float] = self.settings.pop("cue_weights", UNCALIBRATED_CUES)
        self.has_cues = DUALS in self.heads
        """False for a model of the paper's recipe, which has only the two alignments."""
        self.logits = Memo(self._encode, REMEMBERED_PAIRS)
        self._priors = Memo(SidePrior(self.heads, embedder).read, REMEMBERED_PAIRS)

    def read(self, questions: Sequence[Question]) -> np.ndarray:
        """Probabilities (questions, 2, 4) of each class, for the left and for the right indicator."""
        logits = self._both_logits(questions)
        result = softmax(logits)
        if self.has_cues:
            cues = self._cues(questions, logits)
            right = sigmoid(sum((weight * cues[name] for name, weight in self.cue_weights.items()), np.zeros(1)))
            argues = _argues(logits).mean(axis=1, keepdims=True)
            result[:, :, HOLDS] = argues * np.stack([1 - right, right], axis=1)
            result[:, :, OPPOSES] = argues - result[:, :, HOLDS]
            result[:, :, NEUTRAL:] = result[:, :, NEUTRAL:].mean(axis=1, keepdims=True)
        return result

    def cues(self, questions: Sequence[Question]) -> dict[str, np.ndarray]:
        """Signs that a writer who argues at all holds the right indicator and not the left."""
        return self._cues(questions, self._both_logits(questions))

    def _cues(self, questions: Sequence[Question], logits: np.ndarray) -> dict[str, np.ndarray]:
        priors = np.reshape(self._priors([text for question in questions for text in question]), (-1, 3, 2))
        (passage, left, right), familiarity = priors[:, :, 0].T, priors[:, :, 1]
        # The other cues place the passage between the camps. A pack's word is taken for which indicator is which
        # camp's, unless the prior is sure of the reverse.
        facing = np.tanh(FACING_SLOPE * (right - left - REVERSED))
        agreement = logits[:, :, HOLDS] - logits[:, :, OPPOSES]
        return {
            "agreement": agreement[:, 1] - agreement[:, 0],
            "offset": facing * (1 - _argues(logits).mean(axis=1)),  # The prior takes plain reporting for the left.
            "prior": facing * passage,
            "familiar_prior": facing * passage * np.clip(familiarity[:, 0] - UNFAMILIAR, 0, None),
        }

    def _both_logits(self, questions: Sequence[Question]) -> np.ndarray:
        """(questions, 2, 4). Most passages of news plainly argue nothing, and the first indicator shows that."""
        left = np.reshape(self.logits([(passage, left) for passage, left, _ in questions]), (-1, 4))
        again = np.flatnonzero((_argues(left) >= MAY_ARGUE) | (not self.has_cues))
        right = left.copy()
        right[again] = np.reshape(self.logits([questions[at][::2] for at in again.tolist()]), (-1, 4))
        return np.stack([left, right], axis=1)

    def _encode(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        sequences = [pair_ids(self._encoder.tokenizer, *pair) for pair in pairs]
        logits = np.zeros((len(pairs), 4))
        for index, states in self._encoder.states(sequences):
            logits[index] = linear(self.heads, "out", np.tanh(linear(self.heads, "dense", states[0])))
        return logits

    def indicator_fault(self, left: str, right: str) -> str | None:
        """Why a topic's two indicators are unusable, or None."""
        holds, gap = softmax(np.array(self.logits([(left, right), (right, left)])))[:, HOLDS], self._gap(left, right)
        if holds.mean() > AGREEING + GAP_ALLOWANCE * abs(gap):
            return "indicators do not disagree"
        return "indicators are swapped" if gap < 0 else None

    def knows(self, left: str, right: str) -> bool:
        """Whether a topic is like those trained on. On others, the direction of an argument is far less sure."""
        return not self.has_cues or abs(self._gap(left, right)) >= KNOWN_GAP

    def _gap(self, left: str, right: str) -> float:
        left_prior, right_prior = self._priors([left, right])
        return right_prior.logit - left_prior.logit


def _argues(logits: np.ndarray) -> np.ndarray:
    return softmax(logits)[..., [OPPOSES, HOLDS]].sum(axis=-1)
