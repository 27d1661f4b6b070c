"""What an encoder makes of a sentence, whatever its context. Both readings start here."""

from dataclasses import dataclass

import numpy as np

from prism_models.hierbias.classes import ROLES
from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.layers import linear, sigmoid
from prism_models.runtime.wording import sentence_pieces, word_spans


@dataclass(frozen=True)
class Encoded:
    vectors: np.ndarray
    """(pieces, width): the mean state of each. Only a very long sentence has several."""
    words: np.ndarray
    """(words, roles): probabilities."""


def encode(encoder: Encoder, heads: Tensors, sentences: list[str]) -> list[Encoded]:
    pieces = [(at, piece) for at, text in enumerate(sentences) for piece in sentence_pieces(encoder.tokenizer, text)]
    # The spare last row takes the tokens that belong to no word, which are numbered -1.
    words = [np.zeros((len(word_spans(text)) + 1, len(ROLES)), np.float32) for text in sentences]
    means = {}
    for index, states in encoder.states([piece.ids for _, piece in pieces]):
        at, piece = pieces[index]
        means[index] = states.mean(axis=0)
        np.maximum.at(words[at], piece.words, sigmoid(linear(heads, "words", states)))
    vectors: list[list[np.ndarray]] = [[] for _ in sentences]
    for index, (at, _) in enumerate(pieces):
        vectors[at].append(means[index])
    return [Encoded(np.stack(own), roles[:-1]) for own, roles in zip(vectors, words, strict=True)]
