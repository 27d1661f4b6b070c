"""HierBias in torch. `prism_models.hierbias` runs the same weights in NumPy."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from prism_models.hierbias.aggregator import HEADS, LAYERS, PLACES, WIDTH, places, positions
from prism_models.hierbias.classes import VOICES
from prism_train.backbone import Backbone
from prism_train.data.sentences import Labelled
from prism_train.hierbias.losses import BiasHeads, Window, binary_loss, class_loss, with_twins
from prism_train.loop import Model


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        query, key, value = self.qkv(self.norm1(x)).view(len(x), 3, HEADS, -1).permute(1, 2, 0, 3)
        attended = functional.scaled_dot_product_attention(query, key, value, mask)  # (heads, sentences, 32)
        x = x + self.out(attended.transpose(0, 1).flatten(1))
        return x + self.down(self.up(self.norm2(x)).relu())


class Heads(BiasHeads):
    def __init__(self, width: int, aggregate: bool = True) -> None:
        super().__init__(width)
        self.aggregate = aggregate
        self.narrow, self.place, self.widen = nn.Linear(width, WIDTH), nn.Linear(PLACES, WIDTH), nn.Linear(WIDTH, width)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.voice, self.in_article, self.argues = (
            nn.Linear(width, len(VOICES)),
            nn.Linear(width, 1),
            nn.Linear(width, 1),
        )
        # The aggregator starts as the identity.
        nn.init.zeros_(self.widen.weight)
        nn.init.zeros_(self.widen.bias)

    def forward(self, vectors: torch.Tensor, runs: Sequence[Sequence[Labelled]]) -> torch.Tensor:
        """Puts each vector in the context of its run of sentences. The runs are laid end to end."""
        if not self.aggregate:
            return vectors
        sentences = [sentence for run in runs for sentence in run]
        where = places([s.number for s in sentences], [s.opens_paragraph for s in sentences])
        owner = torch.repeat_interleave(torch.tensor([len(run) for run in runs])).to(vectors.device)
        x = self.narrow(vectors) + self.place(torch.from_numpy(where).to(owner.device))
        x = x + torch.cat([torch.from_numpy(positions(len(run))) for run in runs]).to(owner.device)
        for layer in self.layers:
            x = layer(x, owner[:, None] == owner[None, :])
        return vectors + self.widen(x)

    def part_loss(self, vectors: torch.Tensor, sentences: Sequence[Labelled]) -> torch.Tensor:
        """For the part that each sentence plays: who speaks, whether it is the article, and whether it argues."""
        return (
            class_loss(self.voice(vectors).float(), [VOICES.index(s.voice) if s.voice else None for s in sentences])
            + binary_loss(self.in_article(vectors)[:, 0].float(), [s.in_article for s in sentences])
            + binary_loss(self.argues(vectors)[:, 0].float(), [s.argues for s in sentences])
        )


class HierBiasModel(Model):
    heads: Heads

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.heads = backbone, Heads(backbone.width)

    def forward(self, runs: Sequence[Sequence[Labelled]]) -> torch.Tensor:
        """Each sentence's vector in context."""
        _, states = self.backbone.read([sentence.as_read for run in runs for sentence in run])
        return self.heads(torch.stack([s.mean(dim=0) for s in states]), runs)

    def loss(self, batch: Sequence[Window]) -> torch.Tensor:
        runs, sentences = with_twins(batch), [sentence for window in batch for sentence in window.sentences]
        pieces, states = self.backbone.read([sentence.as_read for run in runs for sentence in run])
        vectors, count = self.heads(torch.stack([s.mean(dim=0) for s in states]), runs), len(sentences)
        words = self.heads.word_loss(sentences, pieces[:count], states[:count])
        return (self.heads.bias_loss(vectors, batch) + self.heads.part_loss(vectors[:count], sentences) + words) / count
