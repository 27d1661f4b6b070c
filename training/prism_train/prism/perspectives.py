"""PRISM's diversified retrieval on unseen outlets: content similarity against political diversity (its Figure 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tqdm import tqdm

from prism_local import Analyzer
from prism_local.inputs.copies import is_copy, word_runs
from prism_local.library.diversify import DEFAULT_K, diversify
from prism_local.library.leads import embed_leads
from prism_local.library.perspectives import MIN_SIMILARITY, MU, SPARE_CANDIDATES, political_view
from prism_local.library.stances import read_stance
from prism_train.data.allsides import Article, sample_articles
from prism_train.figures import Blocks, interval, share, table

K, CANDIDATES = 10, 100
MUS = (0.0, *np.geomspace(0.005, 50, 30).tolist())
"""The paper keeps μ below 1. The three spaces differ in scale, so it takes a wider range to trace all their curves."""
KEPT_SIMILARITY = 0.95
SHIPPED, PAPER, SEMANTIC = "PRISM embedding and overall lean (shipped)", "PRISM embedding alone", "Semantic vectors"


@dataclass(frozen=True)
class Corpus:
    """Each article is a query over all the others."""

    similarities: np.ndarray
    """(articles, articles)"""
    neighbours: Sequence[np.ndarray]
    """For each article, the nearest that are not copies of it, in order."""
    ratings: np.ndarray

    @classmethod
    def of(cls, articles: Sequence[Article], vectors: np.ndarray) -> "Corpus":
        similarities, runs = vectors @ vectors.T, [word_runs(article.text) for article in articles]
        neighbours = [
            np.array([other for other in np.argsort(-row)[: CANDIDATES + 1] if not is_copy(own, runs[other])], int)
            for own, row in zip(runs, similarities, strict=True)
        ]
        return cls(similarities, neighbours, np.array([article.lean for article in articles]))

    def measure(self, views: np.ndarray, mu: float, k: int, pools: Sequence[np.ndarray]) -> np.ndarray:
        """The paper's Sim and Div (queries, 2), for each query whose pool holds a pair."""
        results = []
        for row, pool in zip(self.similarities, pools, strict=True):
            if len(pool) > 1:
                chosen = pool[diversify(row[pool], views[pool], k, mu)]
                gaps = np.abs(self.ratings[chosen, None] - self.ratings[chosen])
                results.append((row[chosen].mean(), gaps.sum() / (len(chosen) * (len(chosen) - 1))))
        return np.array(results).reshape(-1, 2)

    def curve(self, views: np.ndarray) -> np.ndarray:
        """(MUS, queries, 2). It starts at plain nearest neighbours."""
        return np.array([self.measure(views, mu, K, self.neighbours) for mu in MUS])

    def served_pools(self) -> list[np.ndarray]:
        """The candidates that `library perspectives` has by default."""
        near = (pool[row[pool] >= MIN_SIMILARITY] for row, pool in zip(self.similarities, self.neighbours, strict=True))
        return [pool[: DEFAULT_K + SPARE_CANDIDATES] for pool in near]


def gain(curve: np.ndarray) -> float:
    """Diversity over nearest neighbours' where similarity falls to `KEPT_SIMILARITY`, or else at the curve's end."""
    similarity, diversity = (curve.mean(axis=1) / curve[0].mean(axis=0)).T
    return float(np.interp(-KEPT_SIMILARITY, -np.minimum.accumulate(similarity), diversity)) - 1


def perspective_figures(analyzer: Analyzer, data: Path, image: Path) -> Blocks:
    return retrieval_figures(analyzer, sample_articles(data, "test"), image)


def retrieval_figures(analyzer: Analyzer, articles: Sequence[Article], image: Path) -> Blocks:
    vectors, topics = embed_leads(analyzer.embedder, [(a.title, a.text) for a in articles]), len(analyzer.pack.topics)
    stances = [read_stance(analyzer, a.text, a.title) for a in tqdm(articles, "Stances", leave=False, disable=None)]
    views = {
        SHIPPED: np.array([political_view(stance, topics) for stance in stances]),
        PAPER: np.array([stance.dense(topics) for stance in stances]),
        SEMANTIC: vectors,
    }
    corpus = Corpus.of(articles, vectors)
    curves = {name: corpus.curve(view) for name, view in views.items()}
    _plot(curves, image)
    header = ["Diversified on", f"More diversity than nearest neighbours, at {KEPT_SIMILARITY:.0%} of their similarity"]
    gains = table(header, [[name, _gain_with_interval(curve)] for name, curve in curves.items()])
    similarity, diversity = curves[SHIPPED][0].mean(axis=0)
    note = (
        f"{len(articles):,} queries. Nearest neighbours: similarity {similarity:.3f}, diversity {diversity:.3f}. "
        f"Model `{analyzer.versions['prism']}`, pack `{analyzer.versions['pack']}`."
    )
    return {"perspectives-curve": f"{gains}\n\n{note}", "perspectives-served": _served_table(corpus, views[SHIPPED])}


def _gain_with_interval(curve: np.ndarray) -> str:
    low, high = interval(lambda draw: gain(curve[:, draw]), curve.shape[1])
    least = curve[..., 0].mean(axis=1).min() / curve[0, :, 0].mean()
    short = f"; its similarity falls only to {least:.1%}" if least > KEPT_SIMILARITY else ""
    return f"{gain(curve):+.1%} ({low:+.1%} to {high:+.1%}){short}"


def _served_table(corpus: Corpus, views: np.ndarray) -> str:
    pools = corpus.served_pools()
    rows = [
        ["Queries shown at least one article", share(len(pool) for pool in pools)],
        [f"Queries with more than {DEFAULT_K} to choose from", share(len(pool) > DEFAULT_K for pool in pools)],
    ]
    choices = [pool if len(pool) > DEFAULT_K else pool[:0] for pool in pools]
    if any(map(len, choices)):
        plain, served = (corpus.measure(views, mu, DEFAULT_K, choices).mean(axis=0) for mu in (0, MU))
        for name, ours, theirs in zip(("similarity", "diversity"), served, plain, strict=True):
            rows.append([f"On those, {name} (nearest neighbours')", f"{ours:.3f} ({theirs:.3f})"])
    return table(["With the default settings", "Result"], rows)


def _plot(curves: dict[str, np.ndarray], image: Path) -> None:
    figure = Figure((7, 4.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for (name, curve), marker in zip(curves.items(), "os^", strict=True):
        axes.plot(*curve.mean(axis=1).T, marker=marker, markersize=4, label=name)
    nearest = curves[SHIPPED][0].mean(axis=0)
    axes.plot(*nearest, "k*", markersize=13, label="Nearest neighbours")
    axes.axvline(
        KEPT_SIMILARITY * nearest[0], color="grey", linestyle=":", label=f"{KEPT_SIMILARITY:.0%} of their similarity"
    )
    axes.set(xlabel="Content similarity (mean cosine to the query)", ylabel="Political diversity (mean gap in ratings)")
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    figure.savefig(image)
