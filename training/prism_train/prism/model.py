"""PRISM's cross-encoder in torch. `prism_models.cross_encoder` runs the same weights."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from prism_models.checkpoint import read_tensors
from prism_models.cross_encoder import HOLDS, OPPOSES, pair_ids
from prism_models.hub import BaseModel, fetch
from prism_train.backbone import Backbone
from prism_train.loop import Model

GUIDE_WEIGHT = 0.4
_NLI_CLASSES = ("contradiction", "entailment", "neutral", "neutral")
"""Which class of an entailment model each of ours starts from."""


class Pair(NamedTuple):
    passage: str
    indicator: str
    relation: int
    """One of the cross-encoder's four classes."""
    side: int | None = None
    """The indicator's side, 0 for left and 1 for right, where the whole passage is about it."""


class CrossEncoderModel(Model):
    heads: nn.ModuleDict

    def __init__(self, backbone: Backbone, paper_loss: bool = False) -> None:
        super().__init__()
        self.backbone, self.paper_loss = backbone, paper_loss
        width = backbone.width
        self.heads = nn.ModuleDict({"dense": nn.Linear(width, width), "out": nn.Linear(width, len(_NLI_CLASSES))})
        self.guide = nn.Linear(width, 3)
        """Left, right or neither. Used in training only."""

    def start_from_entailment(self, base: BaseModel) -> None:
        """Takes over the base model's head, if it is a RoBERTa entailment model."""
        files = fetch(base)
        classes = {
            name.lower(): row for name, row in json.loads(files["config.json"].read_bytes()).get("label2id", {}).items()
        }
        weights = read_tensors(files["model.safetensors"]) if set(_NLI_CLASSES) <= set(classes) else {}
        if "classifier.out_proj.weight" in weights:
            rows = [classes[name] for name in _NLI_CLASSES]
            state = {f"dense.{part}": weights[f"classifier.dense.{part}"] for part in ("weight", "bias")}
            state |= {f"out.{part}": weights[f"classifier.out_proj.{part}"][rows] for part in ("weight", "bias")}
            self.heads.load_state_dict({name: torch.tensor(value) for name, value in state.items()})

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        return self._classify(self.backbone(self._ids(pairs)))

    def loss(self, batch: Sequence[Pair]) -> torch.Tensor:
        ids = self._ids(batch)
        states = self.backbone(ids)
        logits = self._classify(states)
        relations = torch.tensor([pair.relation for pair in batch], device=logits.device)
        if self.paper_loss:
            return nn.functional.mse_loss(logits.softmax(dim=1)[:, HOLDS], (relations == HOLDS).float())
        loss = nn.functional.cross_entropy(logits, relations, label_smoothing=0.03)
        return loss + GUIDE_WEIGHT * self._guide_loss(batch, ids, states)

    def _ids(self, pairs: Sequence[Pair]) -> list[list[int]]:
        return [pair_ids(self.backbone.tokenizer, pair.passage, pair.indicator) for pair in pairs]

    def _classify(self, states: list[torch.Tensor]) -> torch.Tensor:
        return self.heads["out"](self.heads["dense"](torch.stack([s[0] for s in states])).tanh()).float()

    def _guide_loss(self, batch: Sequence[Pair], ids: list[list[int]], states: list[torch.Tensor]) -> torch.Tensor:
        """Asks each half of a pair for its own side. Agreement alone is an exclusive or, which is slow to learn."""
        halves, sides = [], []
        for pair, tokens, state in zip(batch, ids, states, strict=True):
            separator = tokens.index(tokens[-1])
            halves += [state[:separator].mean(dim=0), state[separator:].mean(dim=0)]
            if pair.side is None:
                sides += [-1, -1]
            else:
                sides += [{HOLDS: pair.side, OPPOSES: 1 - pair.side}.get(pair.relation, 2), pair.side]
        logits = self.guide(torch.stack(halves)).float()
        targets = torch.tensor(sides, device=logits.device)
        return nn.functional.cross_entropy(logits, targets, ignore_index=-1, reduction="sum") / len(batch)
