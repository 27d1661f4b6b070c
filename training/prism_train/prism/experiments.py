"""The PRISM paper's experiments: classifying by embedding, BASIL's article stance, and the effect of m and k."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC
from tqdm import tqdm

from prism_local import Analyzer
from prism_local.stance.reading import TOP_M
from prism_train.data.allsides import Article, sample_articles
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document
from prism_train.figures import Blocks, table, with_interval

PER_OUTLET, FEW_PER_OUTLET = 25, 10
"""The most articles from each validation outlet, and from each test outlet for the smaller packs."""
SMALLER_M = (1, 3, 5)
SMALLER_PACKS = (10, 30)


def experiment_figures(analyzer: Analyzer, data: Path, per_outlet: int) -> Blocks:
    seen, unseen = (
        sample_articles(data, "valid", min(per_outlet, PER_OUTLET)),
        sample_articles(data, "test", per_outlet),
    )
    texts, leans = [a.text for a in seen + unseen], np.array([a.lean for a in seen + unseen])
    split = len(seen)
    by_m = _embeddings(analyzer, seen + unseen, (TOP_M, *SMALLER_M))
    features = {
        "PRISM": by_m[TOP_M],
        "Semantic (`all-MiniLM-L6-v2`, first 256 tokens)": analyzer.embedder.embed(texts),
        "TF-IDF": TfidfVectorizer(sublinear_tf=True, min_df=2).fit(texts[:split]).transform(texts),
    }
    partisan = split + np.flatnonzero(leans[split:])
    right = leans[partisan] > 0
    size = len(analyzer.pack.topics)
    sizes = [[m, size, len(right), roc_auc_score(right, by_m[m][partisan].sum(axis=1))] for m in sorted(by_m)]
    few, m = (
        [article for article in sample_articles(data, "test", min(per_outlet, FEW_PER_OUTLET)) if article.lean],
        SMALLER_M[1],
    )
    for k in (*SMALLER_PACKS, size):
        sums = _embeddings(_with_largest_topics(analyzer, k), few, (m,))[m].sum(axis=1)
        sizes.append([m, min(k, size), len(few), roc_auc_score([a.lean > 0 for a in few], sums)])
    return {
        "stance-svm": table(
            ["Features", f"Seen outlets ({split} articles)", f"Unseen outlets ({len(unseen):,} articles)"],
            [[name, *_svm(values, leans, split)] for name, values in features.items()],
        ),
        "stance-sizes": table(["m", "Topics in the pack", "Articles", "Left against right AUC"], sizes),
        "stance-basil": _basil(analyzer, data, by_m[TOP_M][:split], leans[:split]),
    }


def _embeddings(
    analyzer: Analyzer, articles: Sequence[Article | Document], sizes: Sequence[int]
) -> dict[int, np.ndarray]:
    progress = tqdm(articles, "Embedding", leave=False, disable=None)
    rows = [[analyzer.embed(article.text, m, title=article.title) for m in sizes] for article in progress]
    return dict(zip(sizes, np.array(rows).swapaxes(0, 1), strict=True))


def _with_largest_topics(analyzer: Analyzer, count: int) -> Analyzer:
    largest = sorted(analyzer.pack.topics, key=lambda topic: -topic.articles)[:count]
    return analyzer.with_pack(replace(analyzer.pack, topics=largest))


def _scores(gold: np.ndarray, guess: np.ndarray) -> str:
    return f"{(gold == guess).mean():.3f} / {f1_score(gold, guess, average='macro'):.3f}"


def _svm(features: Any, leans: np.ndarray, split: int) -> list[str]:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    seen = cross_val_predict(SVC(class_weight="balanced"), features[:split], leans[:split], cv=folds)
    unseen = SVC(class_weight="balanced").fit(features[:split], leans[:split]).predict(features[split:])
    return [_scores(leans[:split], seen), _scores(leans[split:], unseen)]


def _basil(analyzer: Analyzer, data: Path, embeddings: np.ndarray, leans: np.ndarray) -> str:
    documents = load_basil(data, "test")
    gold = np.array([document.stance for document in documents])
    embedded = _embeddings(analyzer, documents, (TOP_M,))[TOP_M]
    guess = LogisticRegression(class_weight="balanced").fit(embeddings, leans).predict(embedded)
    lean = np.array([analyzer.stance(document.text, title=document.title)[1] or 0.0 for document in documents])
    rows = [
        ["Logistic regression on the embedding, accuracy / macro-F1", _scores(gold, guess)],
        ["Always center, accuracy / macro-F1", _scores(gold, np.zeros_like(gold))],
        [
            "Left against right, AUC of `summary.lean`",
            with_interval(roc_auc_score, gold[gold != 0] > 0, lean[gold != 0]),
        ],
    ]
    return table([f"BASIL's {len(documents)} test articles", "Result"], rows)
