"""The paper's ablations, on cached sentence vectors.

The shipped encoder has already learnt from the type head and the KL term, so its vectors could not show
what they add. Those ablations train the aggregator and heads on the untouched base model's vectors instead.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from prism_models.hierbias.classes import ANY
from prism_models.runtime.checkpoint import SHIPPED, Manifest
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.store import build
from prism_models.runtime.wording import sentence_pieces
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, Labelled
from prism_train.figures import Blocks, table
from prism_train.hierbias.losses import ALPHA, BETA
from prism_train.hierbias.model import Heads
from prism_train.hierbias.plan import Sources, full_runs, load_sources, make_plan

ANNOLEXICAL, EPOCHS, BATCH, RATE, SEEDS = 3000, 3, 128, 1e-3, (0, 1, 2)

Vectors = dict[str, torch.Tensor]


def ablation_figures(data: Path) -> Blocks:
    tests = [load_babe(data, "test"), load_basil(data, "test")]
    sources = load_sources(data, ANNOLEXICAL, 0)
    sources = replace(sources, sets={name: sources.sets[name] for name in ("babe", "basil", "typed")})
    vectors = _base_vectors([d for part in (*tests, sources.annolexical, *sources.sets.values()) for d in part])
    variants = {
        "Whole": (sources, True, ALPHA, BETA),
        "No aggregator": (sources, False, ALPHA, BETA),
        "No type head (and so no KL)": (sources, True, 0.0, 0.0),
        "No KL": (sources, True, ALPHA, 0.0),
        "No annolexical": (replace(sources, annolexical=[]), True, ALPHA, BETA),
    }
    rows = []
    for name, variant in tqdm(variants.items(), "Ablations", leave=False, disable=None):
        trained = [_train_heads(vectors, seed, *variant) for seed in SEEDS]
        scores = np.array([[_auc(heads, vectors, test) for heads in trained] for test in tests])
        rows.append([name, *(f"{row.mean():.3f} ± {row.std(ddof=1):.3f}" for row in scores)])
    return {"bias-ablations": table(["Model", "BABE AUC", "BASIL AUC"], rows)}


def _base_vectors(documents: Sequence[Document]) -> Vectors:
    """Standardised mean states."""
    texts = sorted({sentence.text for document in documents for sentence in document.lines})
    with tempfile.TemporaryDirectory() as folder:
        Manifest("embedder", Manifest.load(SHIPPED / "hierbias").base).save(Path(folder))
        build(Path(folder), Path(folder) / "built")
        encoder = Encoder(Path(folder) / "built")
    states = encoder.states([sentence_pieces(encoder.tokenizer, text)[0].ids for text in texts])
    means = {texts[at]: s.mean(axis=0) for at, s in tqdm(states, "Encoding", len(texts), leave=False, disable=None)}
    matrix = torch.tensor(np.array(list(means.values())))
    return dict(zip(means, (matrix - matrix.mean(dim=0)) / matrix.std(dim=0), strict=True))


def _in_context(vectors: Vectors, heads: Heads, runs: Sequence[Sequence[Labelled]]) -> torch.Tensor:
    return heads(torch.stack([vectors[sentence.text] for run in runs for sentence in run]), runs)


def _train_heads(vectors: Vectors, seed: int, sources: Sources, aggregate: bool, alpha: float, beta: float) -> Heads:
    torch.manual_seed(seed)
    heads = Heads(len(next(iter(vectors.values()))), aggregate)
    plan = make_plan(sources, EPOCHS, BATCH, seed, swap=False)
    optimizer = torch.optim.AdamW(heads.parameters(), RATE, fused=True)
    for step, batch in enumerate(plan):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / len(plan))
        optimizer.zero_grad()
        read = _in_context(vectors, heads, [window.sentences for window in batch])
        (heads.bias_loss(read, batch, alpha, beta) / len(read)).backward()
        optimizer.step()
    return heads.eval()


def _auc(heads: Heads, vectors: Vectors, documents: Sequence[Document]) -> float:
    runs = full_runs([replace(document, headline=None) for document in documents])
    with torch.no_grad():
        logits = heads.bias(_in_context(vectors, heads, runs))[:, ANY]
    return roc_auc_score([sentence.biased for run in runs for sentence in run], logits)
