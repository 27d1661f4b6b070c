"""HierBias in torch. `prism_models.hierbias` runs the same weights in NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from prism_models.hierbias.aggregator import HEADS, LAYERS, WIDTH, positions
from prism_models.hierbias.model import TYPES
from prism_models.runtime.wording import Piece, sentence_pieces, word_spans
from prism_train.backbone import Backbone
from prism_train.data.sentences import Labelled, Spans, covered
from prism_train.loop import Model

ALPHA, BETA = 0.5, 0.1
"""The paper's weights for the type loss and the KL term."""
WORD_WEIGHT = 1.0
TYPE_WEIGHTS = (1.0, 2.0, 1.5, 3.0, 0.5)
"""The rarer types count for more. The last class is "none"."""


class Window(NamedTuple):
    """Consecutive sentences of one document."""

    sentences: Sequence[Labelled]
    weight: float = 1.0


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.dropout = nn.Dropout(0.1)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        query, key, value = self.qkv(self.norm1(x)).view(len(x), 3, HEADS, -1).permute(1, 2, 0, 3)
        attended = functional.scaled_dot_product_attention(query, key, value, mask)  # (heads, sentences, 32)
        x = x + self.dropout(self.out(attended.transpose(0, 1).flatten(1)))
        return x + self.dropout(self.down(self.up(self.norm2(x)).relu()))


class Heads(nn.Module):
    def __init__(self, width: int, aggregate: bool = True) -> None:
        super().__init__()
        self.aggregate = aggregate
        self.narrow, self.widen = nn.Linear(width, WIDTH), nn.Linear(WIDTH, width)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.binary, self.types, self.words = nn.Linear(width, 1), nn.Linear(width, len(TYPES) + 1), nn.Linear(width, 2)
        self.dropout = nn.Dropout(0.1)
        # The aggregator starts as the identity, and the word head near the base rate.
        nn.init.zeros_(self.widen.weight)
        nn.init.zeros_(self.widen.bias)
        nn.init.constant_(self.words.bias, -2.5)

    def forward(self, vectors: torch.Tensor, sizes: Sequence[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """Bias (sentences,) and type (sentences, 5) logits for windows of `sizes` sentences, laid end to end."""
        if self.aggregate:
            owner = torch.repeat_interleave(torch.tensor(sizes)).to(vectors.device)
            x = self.narrow(vectors) + torch.cat([torch.from_numpy(positions(size)) for size in sizes]).to(owner.device)
            for layer in self.layers:
                x = layer(x, owner[:, None] == owner[None, :])
            vectors = vectors + self.widen(x)
        vectors = self.dropout(vectors)
        return self.binary(vectors)[:, 0].float(), self.types(vectors).float()

    def loss(
        self, vectors: torch.Tensor, windows: Sequence[Window], alpha: float = ALPHA, beta: float = BETA
    ) -> torch.Tensor:
        """The paper's Equation 1. The type head has a fifth class, without which the KL term would be constant."""
        bias, types = self(vectors, [len(window.sentences) for window in windows])
        sentences = [sentence for window in windows for sentence in window.sentences]
        weights = bias.new_tensor([w.weight * (s.biased is not None) for w in windows for s in w.sentences])
        kinds = torch.tensor([TYPES.index(s.type) if s.type else len(TYPES) for s in sentences], device=bias.device)
        target = bias.new_tensor([bool(sentence.biased) for sentence in sentences])
        binary = functional.binary_cross_entropy_with_logits(bias, target, reduction="none")
        typed = functional.cross_entropy(types, kinds, bias.new_tensor(TYPE_WEIGHTS), reduction="none")
        own = functional.logsigmoid(torch.stack([bias, -bias], dim=1))
        implied = torch.stack([types[:, :-1].logsumexp(dim=1), types[:, -1]], dim=1).log_softmax(dim=1).detach()
        divergence = (own.exp() * (own - implied)).sum(dim=1)
        return ((binary + alpha * typed + beta * divergence) * weights).mean()


class HierBiasModel(Model):
    heads: Heads

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.heads = backbone, Heads(backbone.width)

    def encode(self, sentences: Sequence[Labelled]) -> tuple[list[Piece], list[torch.Tensor]]:
        """Training reads the first piece of the rare sentence that has several."""
        pieces = [sentence_pieces(self.backbone.tokenizer, sentence.text)[0] for sentence in sentences]
        return pieces, self.backbone([piece.ids for piece in pieces])

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        _, states = self.encode([sentence for window in windows for sentence in window.sentences])
        return self.heads(torch.stack([s[0] for s in states]), [len(window.sentences) for window in windows])[0]

    def loss(self, batch: Sequence[Window]) -> torch.Tensor:
        sentences = [sentence for window in batch for sentence in window.sentences]
        pieces, states = self.encode(sentences)
        logits = self.heads.words(torch.cat(states)).float()  # (tokens, 2)
        targets = torch.cat(
            [
                logits.new_tensor([_word_targets(s.text, piece, spans) for spans in (s.loaded, s.informational)]).T
                for s, piece in zip(sentences, pieces, strict=True)
            ]
        )
        words = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
        words = (words * (targets >= 0) * logits.new_tensor([4.0, 1.0])).sum() / len(logits)
        return self.heads.loss(torch.stack([s[0] for s in states]), batch) + WORD_WEIGHT * words


def _word_targets(text: str, piece: Piece, spans: Spans | None) -> list[int]:
    """For each token: 1 inside a span, 0 outside, and -1 where there is nothing to learn."""
    marked = covered(word_spans(text), spans or ())
    return [-1 if spans is None or word < 0 else marked[word] for word in piece.words]
