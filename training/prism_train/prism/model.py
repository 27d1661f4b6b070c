"""PRISM's cross-encoder in torch. `prism_models.prism.cross_encoder` runs the same weights."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from prism_models.prism.cross_encoder import HOLDS, pair_ids
from prism_models.runtime.checkpoint import read_tensors
from prism_models.runtime.hub import BaseModel, fetch
from prism_train.backbone import Backbone
from prism_train.loop import Model

_NLI_CLASSES = ("contradiction", "entailment", "neutral", "neutral")
"""Which class of an entailment model each of ours starts from."""


class Pair(NamedTuple):
    passage: str
    indicator: str
    relation: int
    """One of the cross-encoder's four classes."""


class CrossEncoderModel(Model):
    heads: nn.ModuleDict

    def __init__(self, backbone: Backbone, paper_loss: bool = False) -> None:
        super().__init__()
        self.backbone, self.paper_loss = backbone, paper_loss
        width = backbone.width
        self.heads = nn.ModuleDict({"dense": nn.Linear(width, width), "out": nn.Linear(width, len(_NLI_CLASSES))})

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
        """Class logits (pairs, 4)."""
        states = self.backbone([pair_ids(self.backbone.tokenizer, pair.passage, pair.indicator) for pair in pairs])
        return self.heads["out"](self.heads["dense"](torch.stack([s[0] for s in states])).tanh()).float()

    def loss(self, batch: Sequence[Pair]) -> torch.Tensor:
        logits = self(batch)
        relations = torch.tensor([pair.relation for pair in batch], device=logits.device)
        if self.paper_loss:
            return nn.functional.mse_loss(logits.softmax(dim=1)[:, HOLDS], (relations == HOLDS).float())
        return nn.functional.cross_entropy(logits, relations)
