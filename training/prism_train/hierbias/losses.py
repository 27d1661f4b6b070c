"""What both of HierBias's readings learn from a labelled sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from prism_models.hierbias.classes import ANY, OWN, ROLES, TYPES
from prism_models.runtime.wording import Piece, word_spans
from prism_train.data.sentences import CORPORA, Labelled, Spans, covered

ALPHA, BETA = 0.5, 0.1
"""The paper's weights for the type loss and the KL term."""
TYPE_WEIGHTS = (1.0, 1.3, 1.5, 3.0, 0.5)
"""The rarer types count for more. The last class is "none"."""
ROLE_WEIGHTS = (6.0, 1.0, 3.0, 1.5, 2.0)
NEAR = 0.75
"""The target for a sentence that is only near to biased."""
EVEN_HANDEDNESS = 0.5
"""The weight of the squared difference between a sentence's logits and those of its copy with the camps swapped."""


class Window(NamedTuple):
    """Consecutive sentences of one document."""

    sentences: Sequence[Labelled]
    twin: Sequence[Labelled] = ()
    """The same with the camps' names swapped, or nothing."""


def with_twins(windows: Sequence[Window]) -> list[Sequence[Labelled]]:
    """The windows' sentences, and after them their twins'."""
    return [window.sentences for window in windows] + [window.twin for window in windows if window.twin]


def binary_loss(logits: torch.Tensor, labels: Sequence[float | None]) -> torch.Tensor:
    """Summed over the labels that are known."""
    known = logits.new_tensor([label is not None for label in labels])
    targets = logits.new_tensor([label or 0.0 for label in labels])
    return functional.binary_cross_entropy_with_logits(logits, targets, known, reduction="sum")


def class_loss(
    logits: torch.Tensor, labels: Sequence[int | None], weights: Sequence[float] | None = None
) -> torch.Tensor:
    targets = torch.tensor([-100 if label is None else label for label in labels], device=logits.device)
    return functional.cross_entropy(logits, targets, logits.new_tensor(weights) if weights else None, reduction="sum")


class BiasHeads(nn.Module):
    """Each loss is a sum over sentences, so that a sentence counts the same in any batch."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.bias, self.types = nn.Linear(width, 2), nn.Linear(width, len(TYPES) + 1)
        self.words = nn.Linear(width, len(ROLES))
        self.strictness = nn.Parameter(torch.zeros(len(CORPORA), 2))
        """Where each corpus draws its line, in tenths. Serving has no use for it."""
        nn.init.constant_(self.words.bias, -2.5)

    def bias_loss(
        self, vectors: torch.Tensor, windows: Sequence[Window], alpha: float = ALPHA, beta: float = BETA
    ) -> torch.Tensor:
        """The paper's Equation 1, for `vectors` in the order of `with_twins`.

        The type head has a fifth class, without which the KL term would be constant.
        """
        originals = [sentence for window in windows for sentence in window.sentences]
        bias, types = self.bias(vectors).float(), self.types(vectors[: len(originals)]).float()
        own_place = [at for at, twinned in enumerate(bool(w.twin) for w in windows for _ in w.sentences) if twinned]
        uneven = (bias[own_place] - bias[len(originals) :]).square().sum() / 2
        # A sentence and its twin share one label, so they are judged by their mean.
        twins = bias[: len(originals)].index_copy(0, bias.new_tensor(own_place).long(), bias[len(originals) :])
        bias = (bias[: len(originals)] + twins) / 2 + 10 * self.strictness[[CORPORA.index(s.corpus) for s in originals]]

        def graded(label: bool | None, sentence: Labelled) -> float | None:
            return NEAR if label and sentence.near else label

        binary = binary_loss(bias[:, ANY], [graded(s.biased, s) for s in originals])
        binary = binary + binary_loss(bias[:, OWN], [graded(s.own, s) for s in originals])
        kinds = [None if s.biased is None else TYPES.index(s.type) if s.type else len(TYPES) for s in originals]
        stated = functional.logsigmoid(torch.stack([bias[:, ANY], -bias[:, ANY]], dim=1))
        implied = torch.stack([types[:, :-1].logsumexp(dim=1), types[:, -1]], dim=1).log_softmax(dim=1).detach()
        divergence = (stated.exp() * (stated - implied)).sum(dim=1) @ bias.new_tensor([k is not None for k in kinds])
        return binary + alpha * class_loss(types, kinds, TYPE_WEIGHTS) + beta * divergence + EVEN_HANDEDNESS * uneven

    def word_loss(
        self, sentences: Sequence[Labelled], pieces: Sequence[Piece], states: Sequence[torch.Tensor]
    ) -> torch.Tensor:
        logits = self.words(torch.cat(list(states))).float()  # (tokens, roles)
        targets = torch.cat(
            [
                logits.new_tensor([_word_targets(sentence.text, piece, getattr(sentence, role)) for role in ROLES]).T
                for sentence, piece in zip(sentences, pieces, strict=True)
            ]
        )
        losses = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
        return (losses * (targets >= 0) * logits.new_tensor(ROLE_WEIGHTS)).sum() * len(sentences) / len(logits)


def _word_targets(text: str, piece: Piece, spans: Spans | None) -> list[int]:
    """For each token: 1 inside a span, 0 outside, and -1 where there is nothing to learn."""
    marked = covered(word_spans(text), spans or ())
    return [-1 if spans is None or word < 0 else marked[word] for word in piece.words]
