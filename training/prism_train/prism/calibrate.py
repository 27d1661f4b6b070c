"""Chooses PRISM's thresholds and the weights of `summary.lean`, on validation outlets and held-out texts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from prism_local import Analyzer
from prism_local.sides import Reading, judge, topic_lean
from prism_models.terms import wording_lean
from prism_train.data.allsides import sample_articles
from prism_train.data.stance import load_checks
from prism_train.prism.evaluate import named_side

PER_OUTLET = 20
GRID = np.round(np.arange(0.4, 0.91, 0.05), 2).tolist()
"""A score of 0.4 is odds of about 70 to 30, and no side is named on less."""
MAX_NEUTRAL_SIDED, MAX_CENTER_SIDED, MIN_AGREEMENT = 0.04, 0.1, 0.85
"""Each threshold is the lowest that meets these. They are stricter than the project's targets, to leave a margin."""
MIN_TOPIC_WEIGHT = 1.0
"""So that the lean of a short opinion piece follows the side that it names."""

Read = tuple[list[Reading], int]


def fit_stance_settings(analyzer: Analyzer, data: Path) -> dict[str, Any]:
    articles = sample_articles(data, "valid", PER_OUTLET)
    leans = np.array([article.lean for article in articles])
    news = _read(analyzer, [article.text for article in articles])
    neutral = _read(analyzer, [check.text for check in load_checks("valid") if check.kind == "neutral"])

    def sides(texts: Sequence[Read], threshold: float) -> np.ndarray:
        rules = replace(analyzer.reader.rules, side_alone=threshold, side_among=threshold)
        return np.array([named_side(judge(*text, rules)) for text in texts], float)  # NaN where none is named.

    def safe_on_neutral(threshold: float) -> bool:
        return np.isfinite(sides(neutral, threshold)).mean() <= MAX_NEUTRAL_SIDED

    def safe_on_news(threshold: float) -> bool:
        named = sides(news, threshold)
        agree = (named == leans)[np.isfinite(named) & (leans != 0)]
        return np.isfinite(named[leans == 0]).mean() <= MAX_CENTER_SIDED and agree.sum() >= MIN_AGREEMENT * len(agree)

    alone = next(filter(safe_on_neutral, GRID), GRID[-1])
    rules = replace(
        analyzer.reader.rules, side_alone=alone, side_among=max(alone, next(filter(safe_on_news, GRID), GRID[-1]))
    )
    features = np.array(
        [
            [wording_lean(analyzer.cross_encoder.heads, article.text), topic_lean(judge(*text, rules))]
            for article, text in zip(articles, news, strict=True)
        ]
    )
    fitted = LogisticRegression(C=10, class_weight="balanced").fit(features[leans != 0], leans[leans != 0])
    wording, topics = (round(float(weight) / 2, 3) for weight in fitted.coef_[0])  # tanh(x / 2) is 2 p - 1.
    return asdict(replace(rules, wording_weight=wording, topic_weight=max(topics, MIN_TOPIC_WEIGHT)))


def _read(analyzer: Analyzer, texts: Sequence[str]) -> list[Read]:
    reader = analyzer.reader
    retrieved = map(analyzer.retrieve, tqdm(texts, "Reading", leave=False, disable=None))
    return [(reader.read(found, reader.main_topics(found)), len(found.passages)) for found in retrieved]
