"""Trains HierBias's sentence encoder, aggregator and heads, and writes their checkpoint."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import torch
from sklearn.metrics import average_precision_score

from prism_models.hierbias.classes import ANY, OWN
from prism_models.hierbias.model import HierBias
from prism_models.runtime.checkpoint import HEADS
from prism_models.runtime.hub import pin
from prism_train.backbone import Backbone
from prism_train.data.babe import load_babe
from prism_train.data.sentences import Document
from prism_train.data.voices import load_voices
from prism_train.export import export_checkpoint
from prism_train.hierbias.comments import fit_comments, make_examples
from prism_train.hierbias.model import HierBiasModel
from prism_train.hierbias.plan import full_runs, load_sources, make_plan
from prism_train.loop import Recipe, choose_device, train

MEAN_SENTENCES = 24


@dataclass(frozen=True)
class HierBiasRecipe(Recipe):
    annolexical: int = 0
    """How many of its sentences to read first."""


def train_hierbias(data: Path, out: Path, recipe: HierBiasRecipe, device: str, corrections: list[Document]) -> None:
    target = choose_device(device)
    sources = load_sources(data, recipe.annolexical, recipe.seed)
    sources.sets["corrections"] = corrections
    plan = make_plan(sources, recipe.epochs, recipe.batch, recipe.seed)
    babe = load_babe(data, "valid")
    torch.manual_seed(recipe.seed)
    base = pin(recipe.base)
    model = HierBiasModel(Backbone(base, recipe.rank, recipe.layers, recipe.depth))

    def validate() -> str:
        own = _precision(model, load_voices(data, "valid", "2025"), OWN)
        return f"average precision on validation: BABE {_precision(model, babe, ANY):.3f}, the writer's bias {own:.3f}"

    train(model, plan, recipe, out, target, validate)
    model.save(out, "hierbias", base, recipe, model.backbone.norm_means([d.text for d in babe[:MEAN_SENTENCES]]))
    with tempfile.TemporaryDirectory() as models:
        examples = make_examples(HierBias(export_checkpoint(out, Path(models))), data, recipe.seed)
    comments = fit_comments(examples, recipe.seed)
    safetensors.numpy.save_file(safetensors.numpy.load_file(out / HEADS) | comments, out / HEADS)


def _precision(model: HierBiasModel, documents: list[Document], output: int) -> float:
    runs = full_runs(documents)
    logits = torch.cat([model.heads.bias(model(runs[at : at + 8])) for at in range(0, len(runs), 8)])[:, output]
    gold = [sentence.own if output == OWN else sentence.biased for run in runs for sentence in run]
    known = [label is not None for label in gold]
    return average_precision_score([label for label in gold if label is not None], logits.float().cpu()[known])
