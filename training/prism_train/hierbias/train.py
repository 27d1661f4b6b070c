"""Trains HierBias and writes its checkpoint."""

from dataclasses import dataclass
from pathlib import Path

import torch
from sklearn.metrics import roc_auc_score

from prism_models.runtime.hub import pin
from prism_train.backbone import Backbone
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document
from prism_train.hierbias.model import HierBiasModel
from prism_train.hierbias.plan import full_windows, load_sources, make_plan
from prism_train.loop import Recipe, choose_device, train

MEAN_SENTENCES = 24


@dataclass(frozen=True)
class HierBiasRecipe(Recipe):
    annolexical: int = 0
    """How many of its sentences to read first."""


def train_hierbias(data: Path, out: Path, recipe: HierBiasRecipe, device: str) -> None:
    target = choose_device(device)
    plan = make_plan(load_sources(data, recipe.annolexical, recipe.seed), recipe.epochs, recipe.batch, recipe.seed)
    valid = {"BABE": load_babe(data, "valid"), "BASIL": load_basil(data, "valid")}
    torch.manual_seed(recipe.seed)
    base = pin(recipe.base)
    model = HierBiasModel(Backbone(base, recipe.rank, recipe.layers))

    def validate() -> str:
        return "validation AUC " + ", ".join(f"{name} {_auc(model, part):.3f}" for name, part in valid.items())

    train(model, plan, recipe, out, target, validate)
    means = model.backbone.norm_means([document.text for document in valid["BABE"][:MEAN_SENTENCES]])
    model.save(out, "hierbias", base, recipe, means)


def _auc(model: HierBiasModel, documents: list[Document]) -> float:
    windows = full_windows(documents)
    logits = torch.cat([model(windows[at : at + 8]) for at in range(0, len(windows), 8)])
    return roc_auc_score([sentence.biased for window in windows for sentence in window.sentences], logits.cpu())
