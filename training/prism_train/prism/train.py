"""Trains the reader, for stance and for HierBias's second reading, and writes its checkpoint."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from sklearn.metrics import average_precision_score

from prism_models.hierbias.classes import ANY
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.reader import HOLDS, OPPOSES
from prism_models.runtime.checkpoint import HEADS
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.hub import pin
from prism_models.runtime.store import model_folder
from prism_train.backbone import Backbone
from prism_train.data.babe import load_babe
from prism_train.data.sentences import Document
from prism_train.data.stance import HELD_OUT_ISSUES, NO_ISSUE, SIDES, Stanced, load_real
from prism_train.hierbias.losses import Window
from prism_train.hierbias.plan import load_bias_sets
from prism_train.hierbias.second_reading import DRAWS, sentence_round
from prism_train.loop import Recipe, choose_device, train
from prism_train.prism.model import Pair, ReaderModel
from prism_train.prism.pairs import PairMaker
from prism_train.prism.retrieval import fit_retrieval, load_examples
from prism_train.prism.weak import weak_pairs

ROUNDS = len(DRAWS)
CHARS_PER_PAIR = 420
VALID_PASSAGES = 120


@dataclass(frozen=True)
class PrismRecipe(Recipe):
    labels: str = "passages"
    """`passages`, or `weak` for the paper's outlet labels and squared error."""


def train_prism(
    data: Path, out: Path, recipe: PrismRecipe, pack_path: Path | None, device: str, corrections: list[Document]
) -> None:
    """In three rounds. The first leaves some issues out, so that they can validate it."""
    target, pack = choose_device(device), Pack.load(pack_path or DEFAULT_PACK)
    torch.manual_seed(recipe.seed)
    base = pin(recipe.base)
    model = ReaderModel(Backbone(base, recipe.rank, recipe.layers, recipe.depth), paper_loss=recipe.labels == "weak")
    model.start_from_entailment(base)
    sets = load_bias_sets(data) | {"corrections": corrections}
    for round in range(ROUNDS):
        maker, rng = PairMaker(data, pack, ROUNDS * recipe.seed + round), random.Random(recipe.seed)
        if recipe.labels == "weak":
            pairs = weak_pairs(data, pack, recipe.seed)[round::ROUNDS]
        else:
            pairs = (maker.first_round, maker.second_round, maker.third_round)[round]()
        items: list[Pair | Window] = [*pairs, *sentence_round(sets, round, recipe.seed)]
        plan = [batch for _ in range(recipe.epochs) for batch in _batches(rng.sample(items, len(items)), recipe.batch)]
        train(model, plan, recipe, out, target, partial(_validate, model, data, maker), round)
    sample = [
        item.passage if isinstance(item, Pair) else item.sentences[0].text for batch in plan[:2] for item in batch
    ]
    model.save(out, "prism", base, recipe, model.backbone.norm_means(sample))
    retrieval = fit_retrieval(load_examples(data), Pack.load(), Embedder(model_folder("embedder")), recipe.seed)
    safetensors.numpy.save_file(safetensors.numpy.load_file(out / HEADS) | retrieval, out / HEADS)


def _batches(items: Sequence[Pair | Window], size: int) -> Iterator[list[Pair | Window]]:
    """Each has as much text as `size` pairs."""
    batch: list[Pair | Window] = []
    chars = 0
    for item in items:
        batch.append(item)
        chars += sum(map(len, item[:2] if isinstance(item, Pair) else (s.text for run in item for s in run)))
        if chars >= size * CHARS_PER_PAIR:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch


def _validate(model: ReaderModel, data: Path, maker: PairMaker) -> str:
    def direction(passages: list[Stanced]) -> str:
        sided = [passage for passage in passages if passage.label in SIDES and passage.issue != NO_ISSUE]
        right = []
        for passage in random.Random(0).sample(sided, min(VALID_PASSAGES, len(sided))):
            chances = model(maker.both_ways(passage)).softmax(dim=1)
            right.append(SIDES[int((chances[:, HOLDS] - chances[:, OPPOSES]).argmax())] == passage.label)
        return f"{np.mean(right):.3f} of {len(right)}"

    valid, babe = load_real(data, "valid"), [document.sentences[0] for document in load_babe(data, "valid")]
    held_out = [passage for passage in valid + load_real(data, "train") if passage.issue in HELD_OUT_ISSUES]
    logits = torch.cat([model.bias([s.text for s in babe[at : at + 30]]) for at in range(0, len(babe), 30)])
    return (
        f"direction on validation outlets {direction(valid)}, on the held-out issues {direction(held_out)}; "
        f"average precision on BABE {average_precision_score([s.biased for s in babe], logits[:, ANY].cpu()):.3f}"
    )
