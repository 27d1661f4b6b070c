"""Chooses PRISM's cue weights, thresholds and the weights of `summary.lean`, on validation outlets and texts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from prism_models.prism.terms import wording_lean
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from prism_local import Analyzer
from prism_local.stance.sides import Reading, Rules, Whole, judge, topic_lean
from prism_models.runtime.checkpoint import Tensors
from prism_train.data.allsides import sample_articles
from prism_train.data.stance import load_checks
from prism_train.prism.cues import fit_cue_weights
from prism_train.prism.evaluate import named_side
from prism_train.prism.wording import fit_wording

PER_OUTLET = 40
GRID = np.round(np.arange(0.2, 0.71, 0.05), 2).tolist()
"""A score of 0.2 is odds of 3 to 2 or better, and no side is named on less."""
WORDING_GRID = np.round(np.arange(0, 1.51, 0.1), 1).tolist()
MAX_NEUTRAL_SIDED, MAX_CENTER_SIDED, MIN_AGREEMENT = 0.04, 0.14, 0.82
"""The thresholds name as many sides as these allow. They are stricter than the project's targets, to leave a margin."""
MIN_TOPIC_WEIGHT = 1.0
"""So that the lean of a short opinion piece follows the side that it names."""

Read = tuple[list[Reading], Whole]


def fit_stance_settings(analyzer: Analyzer, data: Path) -> dict[str, Any]:
    if analyzer.cross_encoder.has_cues:
        analyzer.cross_encoder.cue_weights = fit_cue_weights(analyzer.cross_encoder, data)
    # The model's own wording weights have seen the validation outlets.
    articles, wording = sample_articles(data, "valid", PER_OUTLET), fit_wording(data, "train")
    leans = np.array([article.lean for article in articles])
    news = _read(analyzer, [article.text for article in articles], wording)
    neutral = _read(analyzer, [check.text for check in load_checks("valid") if check.kind == "neutral"], wording)
    rules = _thresholds(analyzer.reader.rules, news, leans, neutral)

    features = np.array([[whole.wording, topic_lean(judge(readings, whole, rules))] for readings, whole in news])
    fitted = LogisticRegression(C=10, class_weight="balanced").fit(features[leans != 0], leans[leans != 0])
    of_wording, of_topics = (round(float(weight) / 2, 3) for weight in fitted.coef_[0])  # tanh(x / 2) is 2 p - 1.
    rules = replace(rules, wording_weight=of_wording, topic_weight=max(of_topics, MIN_TOPIC_WEIGHT))
    return asdict(rules) | {"cue_weights": analyzer.cross_encoder.cue_weights}


def _thresholds(rules: Rules, news: Sequence[Read], leans: np.ndarray, neutral: Sequence[Read]) -> Rules:
    def safe_on_neutral(score: float) -> bool:
        return np.isfinite(_sides(neutral, replace(rules, side_alone=score))).mean() <= MAX_NEUTRAL_SIDED

    def safely_named(candidate: Rules) -> int:
        """How many articles get their outlet's side, or -1 if too many get another."""
        named = _sides(news, candidate)
        agree = (named == leans)[np.isfinite(named) & (leans != 0)]
        safe = np.isfinite(named[leans == 0]).mean() <= MAX_CENTER_SIDED and agree.sum() >= MIN_AGREEMENT * len(agree)
        return agree.sum() if safe else -1

    rules = replace(rules, side_alone=next(filter(safe_on_neutral, GRID), GRID[-1]))
    strictest_first = product(reversed(GRID), reversed(WORDING_GRID))
    return max(
        (replace(rules, side_weak=score, weak_wording=lean) for score, lean in strictest_first), key=safely_named
    )


def _sides(texts: Sequence[Read], rules: Rules) -> np.ndarray:
    """NaN where none is named."""
    return np.array([named_side(judge(*text, rules)) for text in texts], float)


def _read(analyzer: Analyzer, texts: Sequence[str], wording: Tensors) -> list[Read]:
    reader = analyzer.reader
    return [
        (
            reader.read(found, reader.main_topics(found)),
            replace(reader.whole(found), wording=wording_lean(wording, found.topical_text)),
        )
        for found in map(analyzer.retrieve, tqdm(texts, "Reading", leave=False, disable=None))
    ]
