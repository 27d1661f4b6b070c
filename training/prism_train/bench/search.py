"""Times the library's vector search at 100,000 articles, and measures its recall against exact search."""

import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from prism_local.inputs.articles import NewArticle
from prism_local.library.database import writing
from prism_local.library.index import GRAPH, VectorIndex, build_graph
from prism_local.library.perspectives import NEIGHBOURS
from prism_local.library.store import Library
from prism_models.runtime.embedder import unit
from prism_models.runtime.encoder import cores
from prism_train.figures import Blocks, table

ARTICLES, QUERIES, WIDTH = 100_000, 200, 384
SUBJECTS, ARTICLES_PER_STORY = 300, 10
VARIANCE_SHARES = (0.12, 0.25, 0.25, 0.38)
"""What a vector owes to being news, to its subject, to its story and to itself. So two articles have a cosine of about
0.12, or 0.37 on one subject, or 0.62 on one story, as real ones do."""
TOP = 10


def synthetic_vectors(count: int, seed: int = 0) -> np.ndarray:
    """Unit vectors (count, WIDTH) in subjects of very unequal size, in a random order."""
    rng = np.random.default_rng(seed)
    spectrum = (np.arange(WIDTH, dtype=np.float32) + 10) ** -0.5  # Real embeddings vary most in a few directions.

    def directions(number: int) -> np.ndarray:
        return unit(rng.standard_normal((number, WIDTH), np.float32) * spectrum)

    stories, popularity = max(1, count // ARTICLES_PER_STORY), 1 / np.arange(5, SUBJECTS + 5)
    story = rng.integers(stories, size=count)
    subject = rng.choice(SUBJECTS, stories, p=popularity / popularity.sum())[story]
    parts = directions(1), directions(SUBJECTS)[subject], directions(stories)[story], directions(count)
    return unit(np.asarray(sum(share**0.5 * part for share, part in zip(VARIANCE_SHARES, parts, strict=True))))


def search_figures(articles: int = ARTICLES, queries: int = QUERIES) -> Blocks:
    stored, asked = np.split(synthetic_vectors(articles + queries), [articles])
    nearest = [set((np.argsort(-(stored @ query))[:TOP] + 1).tolist()) for query in asked]  # Ids count from 1.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, PRISM_LOCAL_HOME=home):
        with Library.open(create=True) as library, writing(library.db):
            for number, vector in enumerate(stored):
                library.insert(NewArticle(f"Article {number}"), vector, "synthetic", "import")
        rows = [["Exact, without `hnswlib`", *_measure(asked, nearest)]]
        with Library.open() as library:
            start = time.perf_counter()
            build_graph(library)
            built = f"The graph took {time.perf_counter() - start:.0f} s to build and {_size(library.folder)} on disk."
        rows.append(["HNSW graph", *_measure(asked, nearest)])
    header = [f"{articles:,} articles", "Median", "95th percentile", f"Recall@{TOP}", "First search of a process"]
    return {"library-search": f"{table(header, rows)}\n\n{queries} queries on {cores()} cores. {built}"}


def _measure(queries: np.ndarray, nearest: list[set[int]]) -> list[object]:
    """Each search opens the library and asks for as many neighbours as a request does."""
    index, seconds, found = VectorIndex(), [], []
    for query in (queries[0], *queries):
        start = time.perf_counter()
        with Library.open() as library:
            found.append({id for id, _ in index.search(library, query, NEIGHBOURS)[:TOP]})
        seconds.append(time.perf_counter() - start)
    median, slow = np.percentile(seconds[1:], [50, 95]) * 1000
    recall = float(np.mean([len(got & wanted) / TOP for got, wanted in zip(found[1:], nearest, strict=True)]))
    return [f"{median:.1f} ms", f"{slow:.1f} ms", recall, f"{seconds[0]:.1f} s"]


def _size(folder: Path) -> str:
    return f"{(folder / GRAPH).stat().st_size / 1e6:.0f} MB"
