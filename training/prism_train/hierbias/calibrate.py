"""Chooses HierBias's calibration and thresholds on validation data. They depend on the reader too."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from prism_local import Analyzer, Sentence
from prism_local.marks.sentences import mark
from prism_local.text.document import ReadDocument
from prism_models.hierbias.classes import TYPES
from prism_models.hierbias.model import Logits, Reading
from prism_models.hierbias.second import Calibration, SecondReading, features
from prism_models.runtime.wording import word_spans
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, Labelled, covered
from prism_train.data.voices import load_voices
from prism_train.figures import f1, precision

PRECISION = {"cautious": 0.9, "balanced": 0.8, "sensitive": 0.65}
"""Each sensitivity takes the lowest threshold at which this share of its marks is the writer's bias, or near it."""
SET_ASIDE = 0.006
"""The share of articles' own sentences that may be taken for comments, teasers or appeals."""
DOUBT = (0.2, 0.85)
"""Outside these, a second reading seldom changes a mark."""
GRID = np.round(np.arange(0.05, 0.96, 0.01), 2)


class Case(NamedTuple):
    gold: Labelled
    read: ReadDocument
    index: int
    """Of the sentence that serving split off in its place."""

    @property
    def reading(self) -> Reading:
        return self.read.sentences[self.index]


def fit_bias_settings(analyzer: Analyzer, data: Path) -> dict[str, Any]:
    second = analyzer.second_reading
    second.calibration = Calibration(in_article=0.0)
    news, basil, alone = (cases(analyzer, load(data, "valid")) for load in (load_voices, load_basil, load_babe))
    chances = [case.reading.in_article for case in news if case.gold.in_article]
    in_article = round(min(float(np.quantile(chances, SET_ASIDE)), 0.5), 3)
    news = [case for case in news if case.gold.biased is not None]
    articles = news + basil

    second.calibration = replace(second.calibration, first=_weights(articles, [None] * len(articles)))
    doubtful = [case for case, bias in zip(articles, _biases(second, articles), strict=True) if bias >= DOUBT[0]]
    weights = _weights(doubtful, second.read([case.reading for case in doubtful]))
    second.calibration = replace(second.calibration, second=weights, doubt=[0.0, 1.0])
    odds = logit(np.clip(_biases(second, alone), 1e-4, 1 - 1e-4))
    slope_and_intercept = _fit(np.c_[odds, np.ones(len(odds))], [case.gold.biased for case in alone])
    second.calibration = replace(second.calibration, doubt=list(DOUBT), alone=slope_and_intercept)

    thresholds = _thresholds(second, news)
    flagged = [c for c, bias in zip(articles, _biases(second, articles), strict=True) if bias >= thresholds["balanced"]]
    logits = [bias.logits for bias in second.judge([case.reading for case in flagged])]
    return asdict(second.calibration) | {
        "thresholds": thresholds,
        "type_offsets": _type_offsets(flagged, logits),
        "word_threshold": _word_threshold(flagged, logits),
        "in_article": in_article,
    }


def cases(analyzer: Analyzer, documents: Sequence[Document]) -> list[Case]:
    found = []
    for document in tqdm(documents, "Reading", leave=False, disable=None):
        if labelled := [s for s in document.sentences if s.biased is not None or s.in_article is not None]:
            read = analyzer.read(document.text, document.title)
            starts, ends, _ = np.array(read.document.segments).T
            overlaps = (np.minimum(ends, s.start + len(s.text)) - np.maximum(starts, s.start) for s in labelled)
            found += [Case(gold, read, int(own.argmax())) for gold, own in zip(labelled, overlaps, strict=True)]
    return found


def _biases(second: SecondReading, among: Sequence[Case]) -> list[float]:
    return [max(bias.own, bias.others) for bias in second.judge([case.reading for case in among])]


def _fit(values: np.ndarray, gold: Sequence[object]) -> list[float]:
    fitted = LogisticRegression(C=3, fit_intercept=False).fit(values, [bool(label) for label in gold])
    return np.round(fitted.coef_[0], 3).tolist()


def _weights(among: Sequence[Case], seconds: Sequence[Logits | None]) -> list[list[float]]:
    """For bias in others' words, and for the writer's, where the labels tell whose it is."""
    values = np.array([features(case.reading.logits, second) for case, second in zip(among, seconds, strict=True)])
    gold = [case.gold for case in among]
    known = np.array([sentence.corpus == "voices" for sentence in gold])
    return [
        _fit(values, [sentence.biased and not sentence.own for sentence in gold]),
        _fit(values[known], [sentence.own for sentence in itertools.compress(gold, known)]),
    ]


def served(second: SecondReading, among: Sequence[Case], sensitivity: str) -> list[Sentence]:
    marks = {read: mark(read, second, sensitivity).sentences for read in {case.read for case in among}}
    return [marks[case.read][case.index] for case in among]


def _thresholds(second: SecondReading, news: Sequence[Case]) -> dict[str, float]:
    own = np.array([bias.own for bias in second.judge([case.reading for case in news])])
    gold = np.array([bool(case.gold.own) for case in news])
    return {
        name: next((float(t) for t in GRID if precision(gold, own >= t) >= goal), float(GRID[-1]))
        for name, goal in PRECISION.items()
    }


def _type_offsets(flagged: Sequence[Case], logits: Sequence[Logits]) -> list[float]:
    """A coarse grid, since validation holds only a few dozen sentences of the rarest type."""
    values, gold = np.array([own.types for own in logits]), np.array([case.gold.type for case in flagged])

    def macro_f1(offsets: list[float]) -> float:
        guess = (values + offsets).argmax(axis=1)
        return sum(f1(gold == kind, guess == at) for at, kind in enumerate(TYPES)) - 0.03 * np.abs(offsets).sum()

    return max(([0.0, *rest] for rest in itertools.product((0.0, -0.5, 0.5, -1.0, 1.0), repeat=3)), key=macro_f1)


def _word_threshold(flagged: Sequence[Case], logits: Sequence[Logits]) -> float:
    scores, gold = list[float](), list[bool]()
    for case, own in zip(flagged, logits, strict=True):
        if case.gold.loaded and len(words := word_spans(case.gold.text)) == len(own.words):
            scores += own.role("loaded").tolist()
            gold += covered(words, case.gold.loaded)
    return float(max(GRID, key=lambda threshold: f1(np.array(gold), np.array(scores) >= threshold)))
