"""Trains PRISM's cross-encoder and writes its checkpoint."""

import random
from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import torch

from prism_models.errors import PrismError
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.runtime.checkpoint import HEADS, SHIPPED, Manifest, Tensors
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.hub import pin
from prism_models.runtime.store import model_folder
from prism_models.runtime.wording import plain
from prism_train.backbone import Backbone
from prism_train.data.allsides import sample_articles
from prism_train.data.boilerplate import without_boilerplate
from prism_train.data.stance import load_argkp, load_training
from prism_train.loop import Recipe, choose_device, train
from prism_train.prism.model import CrossEncoderModel
from prism_train.prism.pairs import PairMaker
from prism_train.prism.prior import fit_prior
from prism_train.prism.projection import fit_projection
from prism_train.prism.weak import weak_pairs
from prism_train.prism.wording import OUTLET_WEIGHT, fit_wording


@dataclass(frozen=True)
class PrismRecipe(Recipe):
    labels: str = "passages"
    """`passages`, or `weak` for the paper's outlet labels and squared error."""
    from_shipped: bool = False
    """Starts from the shipped adapters and heads, and not from the bare base model."""


def train_prism(data: Path, out: Path, recipe: PrismRecipe, pack_path: Path | None, device: str) -> None:
    target = choose_device(device)
    shipped = Manifest.load(SHIPPED / "prism").training
    shape = {name: shipped[name] for name in ("base", "rank", "layers")}
    if recipe.from_shipped and any(getattr(recipe, name) != value for name, value in shape.items()):
        raise PrismError(f"--from-shipped needs {' '.join(f'--{name} {value}' for name, value in shape.items())}.")
    pack, embedder = Pack.load(pack_path or DEFAULT_PACK), Embedder(model_folder("embedder"))
    shallow: Tensors = {}
    if recipe.labels == "weak":
        articles = without_boilerplate(sample_articles(data, "train", OUTLET_WEIGHT))
        weak, rng = weak_pairs(articles, pack, embedder, recipe.seed), random.Random(recipe.seed)
        pairs = [pair for _ in range(recipe.epochs) for pair in rng.sample(weak, len(weak))]
    else:
        passages = load_training(data)
        vectors = embedder.embed([plain(passage.text) for passage in passages])
        maker, arguments = PairMaker(passages, vectors, pack, embedder, recipe.seed), load_argkp(data)
        pairs = [pair for _ in range(recipe.epochs) for pair in maker.epoch(arguments)]
        shallow = fit_prior(passages, vectors, maker.sided_indicators(), embedder)
        shallow |= fit_projection(passages, vectors, embedder)

    torch.manual_seed(recipe.seed)
    base = pin(recipe.base)
    model = CrossEncoderModel(Backbone(base, recipe.rank, recipe.layers), paper_loss=recipe.labels == "weak")
    model.start_from_entailment(base)
    if recipe.from_shipped:
        model.load(SHIPPED / "prism")
    plan = [pairs[start : start + recipe.batch] for start in range(0, len(pairs), recipe.batch)]
    train(model, plan, recipe, out, target)
    model.save(out, "prism", base, recipe)
    wording = fit_wording(data, "train", "valid")
    safetensors.numpy.save_file(safetensors.numpy.load_file(out / HEADS) | shallow | wording, out / HEADS)
