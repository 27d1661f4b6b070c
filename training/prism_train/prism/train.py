"""Trains PRISM's cross-encoder and writes its checkpoint."""

import random
from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import torch

from prism_models.checkpoint import HEADS
from prism_models.cross_encoder import HOLDS, NEUTRAL
from prism_models.embedder import Embedder
from prism_models.hub import pin
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.store import model_folder
from prism_train.backbone import Backbone
from prism_train.data.allsides import sample_articles
from prism_train.data.boilerplate import without_boilerplate
from prism_train.data.stance import HELD_OUT_ISSUES, SIDES, load_indicators, load_written
from prism_train.loop import Recipe, choose_device, train
from prism_train.prism.model import CrossEncoderModel, Pair
from prism_train.prism.pairs import PairMaker
from prism_train.prism.weak import weak_pairs
from prism_train.prism.wording import OUTLET_WEIGHT, PER_OUTLET, fit_wording


@dataclass(frozen=True)
class PrismRecipe(Recipe):
    labels: str = "passages"
    """`passages`, or `weak` for the paper's outlet labels and squared error."""


def train_prism(data: Path, out: Path, recipe: PrismRecipe, pack_path: Path | None, device: str) -> None:
    target = choose_device(device)
    pack, embedder = Pack.load(pack_path or DEFAULT_PACK), Embedder(model_folder("embedder"))
    if recipe.labels == "weak":
        articles = without_boilerplate(sample_articles(data, "train", OUTLET_WEIGHT))
        weak, rng = weak_pairs(articles, pack, embedder, recipe.seed), random.Random(recipe.seed)
        pairs = [pair for _ in range(recipe.epochs) for pair in rng.sample(weak, len(weak))]
    else:
        maker = PairMaker(data, pack, embedder, recipe.seed)
        pairs = [pair for _ in range(recipe.epochs) for pair in maker.epoch()]

    torch.manual_seed(recipe.seed)
    base = pin(recipe.base)
    model = CrossEncoderModel(Backbone(base, recipe.rank, recipe.layers), paper_loss=recipe.labels == "weak")
    model.start_from_entailment(base)
    plan = [pairs[start : start + recipe.batch] for start in range(0, len(pairs), recipe.batch)]
    train(model, plan, recipe, out, target, lambda: _validate(model))
    model.save(out, "prism", base, recipe)
    wording = fit_wording(without_boilerplate(sample_articles(data, "train", PER_OUTLET)))
    safetensors.numpy.save_file(safetensors.numpy.load_file(out / HEADS) | wording, out / HEADS)


def _validate(model: CrossEncoderModel) -> str:
    indicators = load_indicators()
    passages = [passage for passage in load_written() if passage.issue in HELD_OUT_ISSUES and passage.label in SIDES]
    correct = 0
    for passage in passages:
        holds = model([Pair(passage.text, indicators[passage.issue][s][0], NEUTRAL) for s in SIDES]).softmax(dim=1)
        correct += SIDES[int(holds[:, HOLDS].argmax())] == passage.label
    return f"right side on held-out issues {correct / len(passages):.3f}"
