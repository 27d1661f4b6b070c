"""The code behind the figures in docs/perspectives.md, at a tiny size."""

import numpy as np

from prism_models.runtime.embedder import unit
from prism_train.bench.search import placing_figures, search_figures
from prism_train.data.allsides import Article
from prism_train.prism.perspectives import answers, diversity, served_figures
from prism_train.prism.stories import Corpus, grouped, pair_scores, pairs_to_label

LEANS = [-1] * 6 + [0, 1]


def corpus():
    """Two stories, in each of which the left's accounts are the nearest to all."""
    articles = [
        Article(f"{story}{n}", "", lean, "", f"{story * 3} {n}", "", "2025-01-01", "test", story)
        for story in "ab"
        for n, lean in enumerate(LEANS)
    ]
    own = np.diag([0.1 if article.lean < 0 else 0.4 for article in articles])
    return Corpus(articles, unit(np.hstack([np.repeat(np.eye(2), len(LEANS), axis=0), own])).astype(np.float32))


def test_pairs_are_scored_and_drawn():
    found = grouped(corpus())
    assert pair_scores(found, {article.id: article.story for article in corpus().articles}) == (1, 1)
    assert pair_scores({"a": 1, "b": 1, "c": 1, "d": 2}, {"a": 1, "b": 1, "d": 1}) == (1 / 3, 1 / 3)
    assert len(pairs := pairs_to_label(found)) == 56 and all(first[0] == second[0] for first, second in pairs)


def test_diversity_is_the_papers():
    answer = next(answer for answer in answers(corpus()) if answer.query == 0)
    assert (diversity(answer.shown), diversity(answer.nearest)) == ((3 * 1 + 3 * 2 + 1) / 10, 0)


def test_the_figures_fill_their_blocks():
    blocks = search_figures(300, 5) | placing_figures(300, 5)
    assert blocks["library-search"].count("| 1.000 |") == 2
    assert "moved 0 of the others" in blocks["library-placing"]
    articles, vectors = corpus()
    mixed = [Article(**vars(article) | {"lean": n % 2 or article.lean}) for n, article in enumerate(articles)]
    assert "100.0% (80 of 80)" in served_figures({"Two": Corpus(mixed, vectors)})["perspectives-served"]
