"""Fits the article-level model that informs `summary.lean`, on outlet ratings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from prism_models.prism.terms import BUCKETS, WORDING, term_counts
from prism_models.runtime.checkpoint import Tensors
from prism_train.data.allsides import sample_articles
from prism_train.data.boilerplate import without_boilerplate

PER_OUTLET, OUTLET_WEIGHT = 1500, 400
"""The most articles read from one outlet, and the most that they together count for."""
MIN_ARTICLES = 25
"""The fewest articles in which a term must occur, and that an outlet needs to have a say in `_consistency`."""
C = 10.0


def count_matrix(texts: Sequence[str], stem: int | None = None) -> sparse.csr_matrix:
    buckets, counts = zip(*(term_counts(text, stem) for text in texts), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    return sparse.csr_matrix((np.concatenate(counts), np.concatenate(buckets), starts), (len(texts), BUCKETS))


def fit_wording(data: Path, *splits: str) -> Tensors:
    articles = without_boilerplate([a for split in splits for a in sample_articles(data, split, PER_OUTLET) if a.lean])
    counts, right = count_matrix([a.text for a in articles]), np.array([article.lean > 0 for article in articles])
    _, outlet, sizes = np.unique([f"{a.outlet} {a.lean}" for a in articles], return_inverse=True, return_counts=True)
    found_in = counts.getnnz(axis=0)
    scale = np.log(len(articles) / (1 + found_in)) * (found_in >= MIN_ARTICLES)
    scale *= _consistency(normalize(counts.multiply(scale)), outlet, sizes, right) ** 0.5
    model = LogisticRegression(C=C, fit_intercept=False, class_weight="balanced", solver="liblinear", random_state=0)
    model.fit(normalize(counts.multiply(scale)), right, np.minimum(1, OUTLET_WEIGHT / sizes[outlet]))
    return {f"{WORDING}.weights": model.coef_[0].astype(np.float16), f"{WORDING}.idf": scale.astype(np.float16)}


def _consistency(features: sparse.csr_matrix, outlet: np.ndarray, sizes: np.ndarray, right: np.ndarray) -> np.ndarray:
    """How far apart the two sides' outlets are on each term, against how much a side's outlets differ."""
    means, variances = [], []
    for side in (right, ~right):
        members = [number for number in np.unique(outlet[side]) if sizes[number] >= MIN_ARTICLES]
        rates = np.vstack([np.asarray(features[outlet == number].mean(axis=0)) for number in members])
        weights = np.sqrt(np.minimum(sizes[members], OUTLET_WEIGHT))
        means.append(np.average(rates, 0, weights))
        variances.append(np.average((rates - means[-1]) ** 2, 0, weights))
    return np.abs(means[0] - means[1]) / np.sqrt(sum(variances) + 1e-9)
