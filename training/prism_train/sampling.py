"""Chooses the negative examples that are worth a large model's time."""

import random
from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict


def look_alikes(negatives: Sequence[str], positives: Sequence[str], count: int, rng: random.Random) -> list[int]:
    """The indexes of `count` negatives, drawn by how much their words resemble the positives'."""
    terms = TfidfVectorizer(sublinear_tf=True).fit_transform([*negatives, *positives])
    labels = [False] * len(negatives) + [True] * len(positives)
    model = LogisticRegression(C=3, class_weight="balanced")
    likeness = cross_val_predict(model, terms, labels, method="predict_proba")[: len(negatives), 1]
    keys = [rng.random() ** (1 / (weight**2 + 0.01)) for weight in likeness.tolist()]
    return sorted(range(len(negatives)), key=keys.__getitem__, reverse=True)[:count]
