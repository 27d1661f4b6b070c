"""The reader in torch. `prism_models.reader` runs the same weights."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from prism_models.reader import HOLDS, RELATIONS, pair_ids
from prism_models.runtime.checkpoint import read_tensors
from prism_models.runtime.hub import BaseModel, fetch
from prism_models.runtime.wording import sentence_pieces
from prism_train.backbone import Backbone
from prism_train.hierbias.losses import BiasHeads, Window, class_loss, with_twins
from prism_train.loop import Model

SENTENCE_WEIGHT = 0.3
"""A sentence's loss has several terms, and a third of a passage's tokens."""


class Pair(NamedTuple):
    passage: str
    indicator: str
    relation: int


class ReaderHeads(BiasHeads):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.dense, self.out = nn.Linear(width, width), nn.Linear(width, len(RELATIONS))

    def relations(self, states: Sequence[torch.Tensor]) -> torch.Tensor:
        return self.out(self.dense(torch.stack([s[0] for s in states])).tanh()).float()


class ReaderModel(Model):
    heads: ReaderHeads

    def __init__(self, backbone: Backbone, paper_loss: bool = False) -> None:
        super().__init__()
        self.backbone, self.heads, self.paper_loss = backbone, ReaderHeads(backbone.width), paper_loss

    def start_from_entailment(self, base: BaseModel) -> None:
        """Takes over the base model's head, if it is a RoBERTa entailment model, and trains only its last layer."""
        files = fetch(base)
        labels = json.loads(files["config.json"].read_bytes()).get("label2id", {})
        classes = {name.lower(): row for name, row in labels.items()}
        weights = read_tensors(files["model.safetensors"]) if set(RELATIONS) <= set(classes) else {}
        if "classifier.out_proj.weight" in weights:
            rows = [classes[name] for name in RELATIONS]
            state = {f"dense.{part}": weights[f"classifier.dense.{part}"] for part in ("weight", "bias")}
            state |= {f"out.{part}": weights[f"classifier.out_proj.{part}"][rows] for part in ("weight", "bias")}
            self.heads.load_state_dict({name: torch.tensor(value) for name, value in state.items()}, strict=False)
            self.heads.dense.requires_grad_(False)

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """Logits (pairs, relations)."""
        return self.heads.relations(self.backbone([pair_ids(self.backbone.tokenizer, *pair[:2]) for pair in pairs]))

    def bias(self, sentences: Sequence[str]) -> torch.Tensor:
        return self.heads.bias(torch.stack([s.mean(dim=0) for s in self.backbone.read(sentences)[1]])).float()

    def loss(self, batch: Sequence[Pair | Window]) -> torch.Tensor:
        pairs = [item for item in batch if isinstance(item, Pair)]
        windows = [item for item in batch if isinstance(item, Window)]
        sentences, tokenizer = [sentence for run in with_twins(windows) for sentence in run], self.backbone.tokenizer
        pieces = [sentence_pieces(tokenizer, sentence.as_read)[0] for sentence in sentences]
        states = self.backbone([piece.ids for piece in pieces] + [pair_ids(tokenizer, *pair[:2]) for pair in pairs])
        losses = []
        if pairs:
            logits, relations = self.heads.relations(states[len(pieces) :]), [pair.relation for pair in pairs]
            squared = (logits.softmax(dim=1)[:, HOLDS] - logits.new_tensor([r == HOLDS for r in relations])).square()
            losses.append(squared.sum() if self.paper_loss else class_loss(logits, relations))
        if count := len(windows):
            bias = self.heads.bias_loss(torch.stack([s.mean(dim=0) for s in states[: len(pieces)]]), windows)
            words = self.heads.word_loss(sentences[:count], pieces[:count], states[:count])
            losses.append(SENTENCE_WEIGHT * (bias + words))
        return torch.stack(losses).sum() / (len(pairs) + SENTENCE_WEIGHT * count)
