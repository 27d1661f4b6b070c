"""Trains PRISM's cross-encoder and writes its checkpoint."""

import random
from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import torch

from prism_models.checkpoint import HEADS, Tensors
from prism_models.embedder import Embedder
from prism_models.hub import pin
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.store import model_folder
from prism_train.backbone import Backbone
from prism_train.data.allsides import sample_articles
from prism_train.data.boilerplate import without_boilerplate
from prism_train.loop import Recipe, choose_device, train
from prism_train.prism.model import CrossEncoderModel
from prism_train.prism.pairs import PairMaker
from prism_train.prism.prior import fit_prior
from prism_train.prism.projection import fit_projection
from prism_train.prism.weak import weak_pairs
from prism_train.prism.wording import OUTLET_WEIGHT, PER_OUTLET, fit_wording


@dataclass(frozen=True)
class PrismRecipe(Recipe):
    labels: str = "passages"
    """`passages`, or `weak` for the paper's outlet labels and squared error."""


def train_prism(data: Path, out: Path, recipe: PrismRecipe, pack_path: Path | None, device: str) -> None:
    target = choose_device(device)
    pack, embedder = Pack.load(pack_path or DEFAULT_PACK), Embedder(model_folder("embedder"))
    shallow: Tensors = {}
    if recipe.labels == "weak":
        articles = without_boilerplate(sample_articles(data, "train", OUTLET_WEIGHT))
        weak, rng = weak_pairs(articles, pack, embedder, recipe.seed), random.Random(recipe.seed)
        pairs = [pair for _ in range(recipe.epochs) for pair in rng.sample(weak, len(weak))]
    else:
        maker = PairMaker(data, pack, embedder, recipe.seed)
        prior, left_out = fit_prior(maker.sided_texts(), embedder)
        shallow = prior | fit_projection(maker.passages, embedder)
        pairs = [
            pair._replace(priors=(left_out.get(pair.passage, 0.0), left_out.get(pair.indicator, 0.0)))
            for _ in range(recipe.epochs)
            for pair in maker.epoch()
        ]

    torch.manual_seed(recipe.seed)
    base = pin(recipe.base)
    model = CrossEncoderModel(Backbone(base, recipe.rank, recipe.layers), paper_loss=recipe.labels == "weak")
    model.start_from_entailment(base)
    plan = [pairs[start : start + recipe.batch] for start in range(0, len(pairs), recipe.batch)]
    train(model, plan, recipe, out, target)
    model.save(out, "prism", base, recipe)
    wording = fit_wording(without_boilerplate(sample_articles(data, "train", PER_OUTLET)))
    safetensors.numpy.save_file(safetensors.numpy.load_file(out / HEADS) | shallow | wording, out / HEADS)
