"""Fits the article-level model that informs `summary.lean`, on outlet ratings."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from prism_models.article_lean import BUCKETS, IDF, WEIGHTS, term_counts
from prism_models.checkpoint import Tensors
from prism_train.data.allsides import Article

PER_OUTLET = 400
MIN_OUTLETS = 5
"""A term that fewer outlets use is house style, not politics."""
C = 10.0


def count_matrix(articles: Sequence[Article]) -> sparse.csr_matrix:
    buckets, counts = zip(*(term_counts(article.text) for article in articles), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    return sparse.csr_matrix((np.concatenate(counts), np.concatenate(buckets), starts), (len(articles), BUCKETS))


def fit_wording(articles: Sequence[Article]) -> Tensors:
    articles = [article for article in articles if article.lean]
    counts, outlets = count_matrix(articles), np.array([article.outlet for article in articles])
    spread = sum(counts[outlets == outlet].getnnz(axis=0) > 0 for outlet in set(outlets))
    idf = np.log(len(articles) / (1 + counts.getnnz(axis=0))) * (spread >= MIN_OUTLETS)
    model = LogisticRegression(C=C, fit_intercept=False, class_weight="balanced", solver="liblinear")
    model.fit(normalize(counts.multiply(idf)), [article.lean > 0 for article in articles])
    return {WEIGHTS: model.coef_[0].astype(np.float16), IDF: idf.astype(np.float16)}
