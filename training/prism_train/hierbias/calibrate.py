"""Chooses HierBias's calibration and thresholds on validation data."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from prism_models.hierbias.leaders import hide_leaders
from sklearn.linear_model import LogisticRegression

from prism_local import Analyzer
from prism_models.hierbias.model import TYPES, HierBias
from prism_models.runtime.checkpoint import Manifest
from prism_models.runtime.layers import sigmoid
from prism_models.runtime.wording import word_spans
from prism_train.backbone import Backbone
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, Labelled, covered
from prism_train.data.typed import load_typed
from prism_train.figures import f1, precision
from prism_train.hierbias.model import HierBiasModel, Window

PRECISION = {"cautious": 0.65, "balanced": 0.55, "sensitive": 0.42}
"""Each sensitivity takes the lowest threshold at which this share of its marks is right on BASIL's articles.

The model-labelled articles have no say: the model agrees with them more easily than with people.
"""
GRID = np.round(np.arange(0.05, 0.96, 0.01), 2)


def fit_bias_settings(analyzer: Analyzer, data: Path, checkpoint: Path) -> dict[str, Any]:
    model = analyzer.hierbias
    alone, basil = load_babe(data, "valid"), load_basil(data, "valid")
    model.settings["int8_offset"] = 0.0
    model.settings["int8_offset"] = _int8_offset(model, checkpoint, basil)
    articles = basil + load_typed(data, "valid")
    model.encode([document.text for document in alone])  # In batches; `_logits` then finds them remembered.
    sentences = [sentence for document in articles for sentence in document.sentences]
    logits, types = _logits(model, articles)
    gold = np.array([sentence.biased for sentence in sentences])
    slope, intercept = _platt(logits, gold)
    by_people = slice(sum(len(document.sentences) for document in basil))
    truth, probabilities = gold[by_people], sigmoid(slope * logits[by_people] + intercept)
    return {
        "alone": _platt(_logits(model, alone)[0], np.array([document.sentences[0].biased for document in alone])),
        "in_article": [slope, intercept],
        "thresholds": {
            name: next((float(t) for t in GRID if precision(truth, probabilities >= t) >= goal), float(GRID[-1]))
            for name, goal in PRECISION.items()
        },
        "type_offsets": _type_offsets(types[gold], np.array([TYPES.index(s.type) for s in sentences if s.type])),
        "word_threshold": _word_threshold(model, [s for d in basil + alone for s in d.sentences if s.loaded]),
        "int8_offset": model.settings["int8_offset"],
    }


def _int8_offset(model: HierBias, checkpoint: Path, documents: list[Document]) -> float:
    manifest = Manifest.load(checkpoint)
    exact = HierBiasModel(Backbone(manifest.base, manifest.training["rank"], manifest.training["layers"]))
    exact.load(checkpoint)
    openings = [replace(document, sentences=document.sentences[:5]) for document in documents]
    windows = [Window([Labelled(hide_leaders(s.text)) for s in document.sentences]) for document in openings]
    reference = exact.eval().requires_grad_(False)(windows).numpy()
    return round(float((_logits(model, openings)[0] - reference).mean()), 3)


def _logits(model: HierBias, documents: list[Document]) -> tuple[np.ndarray, np.ndarray]:
    bias, types = zip(*(model.logits(model.encode([s.text for s in d.sentences])) for d in documents), strict=True)
    return np.concatenate(bias), np.concatenate(types)


def _platt(logits: np.ndarray, gold: np.ndarray) -> list[float]:
    fitted = LogisticRegression(C=100).fit(logits[:, None], gold)
    return [round(float(fitted.coef_[0, 0]), 3), round(float(fitted.intercept_[0]), 3)]


def _type_offsets(logits: np.ndarray, gold: np.ndarray) -> list[float]:
    """A coarse grid, since validation holds only a few dozen sentences of the rarest type."""

    def macro_f1(offsets: list[float]) -> float:
        guess = (logits + offsets).argmax(axis=1)
        return sum(f1(gold == kind, guess == kind) for kind in range(len(TYPES))) - 0.03 * np.abs(offsets).sum()

    return max(([0.0, *rest] for rest in itertools.product((0.0, -0.5, 0.5, -1.0, 1.0), repeat=3)), key=macro_f1)


def _word_threshold(model: HierBias, sentences: list[Labelled]) -> float:
    scores = np.concatenate([item.words[:, 0] for item in model.encode([sentence.text for sentence in sentences])])
    gold = np.concatenate([covered(word_spans(sentence.text), sentence.loaded or ()) for sentence in sentences])
    return float(max(GRID, key=lambda threshold: f1(gold, scores >= threshold)))
