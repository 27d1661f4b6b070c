"""PRISM's cross-encoder in torch. `prism_models.cross_encoder` runs the same weights."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from prism_models.checkpoint import read_tensors
from prism_models.cross_encoder import HOLDS, OPPOSES, pair_ids, separator
from prism_models.hub import BaseModel, fetch
from prism_train.backbone import Backbone
from prism_train.loop import Model

SIDE_WEIGHT = 0.5
_NLI_CLASSES = ("contradiction", "entailment", "neutral", "neutral")
"""Which class of an entailment model each of ours starts from."""


class Pair(NamedTuple):
    passage: str
    indicator: str
    relation: int
    """One of the cross-encoder's four classes."""
    side: int | None = None
    """The indicator's side, 0 for left and 1 for right, where it has one."""
    priors: tuple[float, float] = (0.0, 0.0)
    """The side prior's logits for the passage and the indicator."""


class CrossEncoderModel(Model):
    heads: nn.ModuleDict

    def __init__(self, backbone: Backbone, paper_loss: bool = False) -> None:
        super().__init__()
        self.backbone, self.paper_loss = backbone, paper_loss
        width = backbone.width
        self.heads = nn.ModuleDict({"dense": nn.Linear(width, width), "out": nn.Linear(width, len(_NLI_CLASSES))})
        self.heads["side"] = nn.Linear(width, 1)
        for weight in self.heads["side"].parameters():
            nn.init.zeros_(weight)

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
            self.heads.load_state_dict({name: torch.tensor(value) for name, value in state.items()}, strict=False)

    def forward(self, pairs: Sequence[Pair]) -> tuple[torch.Tensor, torch.Tensor]:
        """Class logits (pairs, 4), and side logits (pairs, 2) for the passage and the indicator."""
        ids = [pair_ids(self.backbone.tokenizer, pair.passage, pair.indicator) for pair in pairs]
        states = self.backbone(ids)
        logits = self.heads["out"](self.heads["dense"](torch.stack([s[0] for s in states])).tanh()).float()
        halves = [half.mean(dim=0) for i, s in zip(ids, states, strict=True) for half in s.tensor_split([separator(i)])]
        sides = self.heads["side"](torch.stack(halves)).view(-1, 2) + logits.new_tensor([pair.priors for pair in pairs])
        same_side = nn.functional.softplus(sides.sum(dim=1)) - sides.logsumexp(dim=1)
        holds = logits[:, HOLDS] - logits[:, OPPOSES] + same_side
        argues = logits[:, :2].logsumexp(dim=1, keepdim=True)  # OPPOSES and HOLDS are the first two classes.
        divided = argues + nn.functional.logsigmoid(torch.stack([-holds, holds], dim=1))
        return torch.cat([divided, logits[:, 2:]], dim=1), sides

    def loss(self, batch: Sequence[Pair]) -> torch.Tensor:
        logits, sides = self(batch)
        relations = torch.tensor([pair.relation for pair in batch], device=logits.device)
        if self.paper_loss:
            return nn.functional.mse_loss(logits.softmax(dim=1)[:, HOLDS], (relations == HOLDS).float())
        # Each half is also asked for its own side: agreement alone is an exclusive or, which is slow to learn.
        targets = sides.new_tensor([_own_sides(pair) for pair in batch])
        own = nn.functional.binary_cross_entropy_with_logits(sides, targets.clamp(min=0), reduction="none")
        loss = nn.functional.cross_entropy(logits, relations, label_smoothing=0.02)
        return loss + SIDE_WEIGHT * (own * (targets >= 0)).sum() / len(batch)


def _own_sides(pair: Pair) -> tuple[int, int]:
    """Of the passage and of the indicator, or -1 for none."""
    if pair.side is None:
        return -1, -1
    return {HOLDS: pair.side, OPPOSES: 1 - pair.side}.get(pair.relation, -1), pair.side
