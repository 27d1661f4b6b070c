"""The code behind the figures in docs/perspectives.md, at a tiny size."""

import numpy as np
import pytest

from prism_train.bench.search import search_figures
from prism_train.data.allsides import Article
from prism_train.prism.perspectives import Corpus, gain, retrieval_figures


def articles(count):
    return [Article("", "", n % 3 - 1, "Guns", f"Gun bill {n} passed.", "", "", "valid") for n in range(count)]


def test_the_measures_are_the_papers():
    vectors = np.array([[1, 0], [0.8, 0.6], [0.6, 0.8], [0, 1]])
    corpus = Corpus.of(articles(4), vectors)
    # The first article's neighbours are rated 0, 1 and -1.
    assert corpus.measure(vectors, 0, 3, corpus.neighbours)[0] == pytest.approx([1.4 / 3, (1 + 1 + 2) / 3])


def test_the_gain_is_read_off_the_curve_at_95_percent():
    assert gain(np.array([[[0.5, 0.4]], [[0.45, 0.6]], [[0.3, 0.9]]])) == pytest.approx(0.25)


def test_the_figures_fill_their_blocks(analyzer, tmp_path):
    blocks = retrieval_figures(analyzer, articles(8), tmp_path / "curve.png") | search_figures(300, 5)
    assert blocks.keys() == {"perspectives-curve", "perspectives-served", "library-search"}
    assert blocks["library-search"].count("| 1.000 |") == 2
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
