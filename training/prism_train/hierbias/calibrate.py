"""Chooses HierBias's calibration on validation data. It depends on the reader too."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from prism_local import Analyzer
from prism_local.marks.sentences import to_judge
from prism_models.hierbias.classes import TYPES, WEAK_SOURCING
from prism_models.hierbias.model import Logits
from prism_models.hierbias.second import Calibration, Candidate, features
from prism_models.runtime.wording import word_spans
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, Labelled, covered
from prism_train.data.voices import load_voices
from prism_train.figures import f1
from prism_train.hierbias.losses import NEAR

SET_ASIDE = 0.006
"""The most of articles' own sentences that may be taken for comments, teasers or appeals."""
DOUBT = (0.35, 0.8)
"""Outside these, a second reading seldom changes a mark."""
FITTED_FROM = 0.2
"""The second reading's weights are fitted on the sentences above this, a few more than it will get."""
OFFSET_COST = 0.1
"""In F1, for each unit of a type's offset. The rarer types have so few sentences that a smaller gain is chance."""
GRID = np.round(np.arange(0.05, 0.96, 0.01), 2)


class Case(NamedTuple):
    gold: Labelled
    candidate: Candidate


def fit_bias_settings(analyzer: Analyzer, data: Path) -> dict[str, Any]:
    second = analyzer.second_reading
    second.calibration = Calibration(in_article=0.0)
    cases = [case for load in (load_voices, load_basil, load_babe) for case in _cases(analyzer, load(data, "valid"))]
    chances = [case.candidate.reading.in_article for case in cases if case.gold.in_article and case.gold.voice]
    cases = [case for case in cases if case.gold.biased is not None]

    def above(floor: float) -> list[tuple[Case, Logits]]:
        judged = zip(cases, second.judge([case.candidate for case in cases]), strict=True)
        return [(case, bias.logits) for case, bias in judged if bias.probability >= floor]

    second.calibration = replace(second.calibration, first=_weights(cases, [None] * len(cases)))
    doubtful = [case for case, _ in above(FITTED_FROM)]
    weights = _weights(doubtful, second.read([case.candidate.reading for case in doubtful]))
    second.calibration = replace(second.calibration, second=weights, doubt=list(DOUBT))
    flagged = above(second.calibration.thresholds["balanced"])
    return asdict(second.calibration) | {
        "type_offsets": _type_offsets(flagged),
        "word_threshold": _word_threshold(flagged),
        "in_article": round(min(float(np.quantile(chances, SET_ASIDE)), 0.5), 3),
    }


def _cases(analyzer: Analyzer, documents: Sequence[Document]) -> list[Case]:
    """Each labelled line, with the one that serving split off in its place."""
    cases = []
    for document in tqdm(documents, "Reading", leave=False, disable=None):
        read = analyzer.read(document.text, document.title)
        candidates = {candidate.reading.line.number: candidate for candidate in to_judge(read)}
        starts, ends, _ = np.array(read.document.segments).T
        for gold in document.lines:
            overlaps = np.minimum(ends, gold.start + len(gold.text)) - np.maximum(starts, gold.start)
            if candidate := candidates.get(gold.number and int(overlaps.argmax()) + 1):
                cases.append(Case(gold, candidate))
    return cases


def _weights(cases: Sequence[Case], seconds: Sequence[Logits | None]) -> list[list[float]]:
    """For each of `QUESTIONS`. Only the project's labels tell whose the bias is, or know of weak sourcing."""
    values = np.array([features(case.candidate.reading.logits, s) for case, s in zip(cases, seconds, strict=True)])
    gold = [case.gold for case in cases]
    corpus, biased = np.array([s.corpus for s in gold]), np.array([s.biased for s in gold], float)
    own = np.array([bool(s.own) * (NEAR if s.near else 1) for s in gold])
    weak = np.array([s.type == TYPES[WEAK_SOURCING] for s in gold], float)
    ours, alone = corpus == "voices", corpus == "babe"
    return [
        _fit(values[rows], own[rows]) for own, rows in ((biased, ~alone), (own, ours), (weak, ours), (biased, alone))
    ]


def _fit(values: np.ndarray, targets: np.ndarray) -> list[float]:
    """Logistic regression on targets from 0 to 1."""
    fitted = LogisticRegression(C=3, fit_intercept=False, max_iter=500)
    fitted.fit(np.r_[values, values], np.repeat([1, 0], len(values)), np.r_[targets, 1 - targets])
    return np.round(fitted.coef_[0], 3).tolist()


def _type_offsets(flagged: Sequence[tuple[Case, Logits]]) -> list[float]:
    values = np.array([logits.types[:WEAK_SOURCING] for _, logits in flagged])
    gold = np.array([case.gold.type for case, _ in flagged])

    def macro_f1(offsets: list[float]) -> float:
        guess = (values + offsets).argmax(axis=1)
        gain = sum(f1(gold == TYPES[at], guess == at) for at in range(WEAK_SOURCING))
        return gain - OFFSET_COST * np.abs(offsets).sum()

    return max(([0.0, *rest] for rest in itertools.product((0.0, -0.5, 0.5, -1.0, 1.0), repeat=2)), key=macro_f1)


def _word_threshold(flagged: Sequence[tuple[Case, Logits]]) -> float:
    scores, gold = list[float](), list[bool]()
    for case, logits in flagged:
        if case.gold.loaded and len(words := word_spans(case.gold.text)) == len(logits.words):
            scores += logits.role("loaded").tolist()
            gold += covered(words, case.gold.loaded)
    return float(max(GRID, key=lambda threshold: f1(np.array(gold), np.array(scores) >= threshold)))
