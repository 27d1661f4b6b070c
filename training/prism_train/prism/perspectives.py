"""What "Other perspectives" shows at its default settings: whether it is the same story, and how much it differs."""

import random
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from prism_local.inputs.articles import NewArticle
from prism_local.library.diversify import DEFAULT_K
from prism_local.library.index import VectorIndex
from prism_local.library.perspectives import MU, Candidate, candidates, pick, same_story
from prism_models.runtime.embedder import Embedder
from prism_train.figures import Blocks, interval, share, table
from prism_train.prism.stories import TEST_MONTH, Corpus, month, news, placed

QUERIES = 300
MEASURES = (
    "Queries shown at least one article",
    "Results that are of the query's story",
    f"Queries with more than {DEFAULT_K} to choose from",
    "On those, diversity (that of the nearest)",
    "Gain in diversity",
    "Similarity (that of the nearest)",
    "Left, center and right all shown (among the nearest)",
)


class Answer(NamedTuple):
    query: int
    """Its place in the corpus."""
    candidates: int
    shown: list[Candidate]
    nearest: list[Candidate]


def perspective_figures(embedder: Embedder, data: Path) -> Blocks:
    return served_figures(
        {"August 2025": news(embedder, data), f"AllSides, {TEST_MONTH}": month(embedder, data, TEST_MONTH)}
    )


def served_figures(corpora: dict[str, Corpus]) -> Blocks:
    columns = [_column(corpus, answers(corpus)) for corpus in corpora.values()]
    return {"perspectives-served": table(["With the default settings", *corpora], zip(MEASURES, *columns, strict=True))}


def answers(corpus: Corpus) -> list[Answer]:
    """Some of the articles are each a query over the others. Every outlet is rated, so no side is read."""
    found, index, count = [], VectorIndex(), len(corpus.articles)
    with placed(corpus) as library:
        for at in random.Random(0).sample(range(count), min(QUERIES, count)):
            query = NewArticle(corpus.articles[at].text, corpus.articles[at].title, corpus.articles[at].url)
            pool = candidates(library, query, same_story(library, index, query, corpus.vectors[at])[1], DEFAULT_K)
            sides = [each.article.rating.side if each.article.rating else "none" for each in pool]
            found.append(Answer(at, len(pool), *(pick(pool, sides, DEFAULT_K, mu) for mu in (MU, 0))))
    return found


def diversity(shown: Sequence[Candidate]) -> float:
    """The paper's: the mean gap between the ratings of two results."""
    return fmean(abs(first - second) for first, second in combinations(_leans(shown), 2))


def _leans(shown: Sequence[Candidate]) -> list[float]:
    return [each.article.lean or 0.0 for each in shown]


def _column(corpus: Corpus, found: Sequence[Answer]) -> list[str]:
    stories = [article.story for article in corpus.articles]
    right = [stories[each.article.id - 1] == stories[answer.query] for answer in found for each in answer.shown]
    cells = [
        share(answer.shown for answer in found),
        share(right) if any(stories) else "Not labelled",
        share(answer.candidates > DEFAULT_K for answer in found),
    ]
    choices = [(answer.shown, answer.nearest) for answer in found if answer.candidates > DEFAULT_K]
    gaps = np.array([[diversity(each) for each in pair] for pair in choices])
    cosines = np.mean([[fmean(one.cosine for one in each) for each in pair] for pair in choices], axis=0)
    whole = np.mean([[len(set(_leans(each))) == 3 for each in pair] for pair in choices], axis=0)

    def gain(draw: np.ndarray) -> float:
        return gaps[draw, 0].sum() / gaps[draw, 1].sum() - 1

    low, high = interval(gain, len(gaps))
    return [
        *cells,
        "{:.3f} ({:.3f})".format(*gaps.mean(axis=0)),
        f"{gain(np.arange(len(gaps))):+.0%} ({low:+.0%} to {high:+.0%})",
        "{:.3f} ({:.3f})".format(*cosines),
        "{:.0%} ({:.0%})".format(*whole),
    ]
