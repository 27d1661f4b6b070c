"""Times the library's vector search and the placing of a new article, at 100,000 articles."""

import json
import time
from datetime import date
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from prism_local.inputs.articles import NewArticle
from prism_local.library.database import writing
from prism_local.library.index import GRAPH, VectorIndex, build_graph
from prism_local.library.likeness import NEIGHBOURS
from prism_local.library.placing import place_some
from prism_local.library.store import Library
from prism_local.library.wording import words_in
from prism_models.runtime.embedder import unit
from prism_models.runtime.encoder import cores
from prism_train.figures import Blocks, table
from prism_train.prism.stories import scratch_library

ARTICLES, QUERIES, WIDTH = 100_000, 200, 384
SUBJECTS, ARTICLES_PER_STORY = 300, 10
VARIANCE_SHARES = (0.12, 0.25, 0.25, 0.38)
"""What a vector owes to being news, to its subject, to its story and to itself. So two articles have a cosine of about
0.12, or 0.37 on one subject, or 0.62 on one story, as real ones do."""
TOP = 10
NAMES = ("Ames", "Brook", "Cole", "Dunn", "Eads", "Frey", "Gale", "Holt", "Ives", "Judd")
"""A lead has about so many."""
WORDS = " ".join(map("".join, product(ascii_lowercase[:16], repeat=2)))
"""And an article's beginning so many distinct words."""
FIRST_DAY, DAYS = date(2024, 1, 1).toordinal(), 365


def synthetic_vectors(count: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors (count, WIDTH) in subjects of very unequal size, in a random order, and the story of each."""
    rng = np.random.default_rng(seed)
    spectrum = (np.arange(WIDTH, dtype=np.float32) + 10) ** -0.5  # Real embeddings vary most in a few directions.

    def directions(number: int) -> np.ndarray:
        return unit(rng.standard_normal((number, WIDTH), np.float32) * spectrum)

    stories, popularity = max(1, count // ARTICLES_PER_STORY), 1 / np.arange(5, SUBJECTS + 5)
    story = rng.integers(stories, size=count)
    subject = rng.choice(SUBJECTS, stories, p=popularity / popularity.sum())[story]
    parts = directions(1), directions(SUBJECTS)[subject], directions(stories)[story], directions(count)
    return unit(np.asarray(sum(share**0.5 * part for share, part in zip(VARIANCE_SHARES, parts, strict=True)))), story


def search_figures(articles: int = ARTICLES, queries: int = QUERIES) -> Blocks:
    stored, asked = np.split(synthetic_vectors(articles + queries)[0], [articles])
    nearest = [set((np.argsort(-(stored @ query))[:TOP] + 1).tolist()) for query in asked]  # Ids count from 1.
    with scratch_library() as library:
        _store(library, stored)
        rows = [["Exact, without `hnswlib`", *_measure(asked, nearest)]]
        start = time.perf_counter()
        build_graph(library)
        built = f"The graph took {time.perf_counter() - start:.0f} s to build and {_size(library.folder)} on disk."
        rows.append(["HNSW graph", *_measure(asked, nearest)])
    header = [f"{articles:,} articles", "Median", "95th percentile", f"Recall@{TOP}", "First search of a process"]
    return {"library-search": f"{table(header, rows)}\n\n{queries} queries on {cores()} cores. {built}"}


def placing_figures(articles: int = ARTICLES, queries: int = QUERIES) -> Blocks:
    """The stored articles are put straight into their true stories. Each new one is placed as a saved page is."""
    vectors, stories = synthetic_vectors(articles + 2 * (queries + 1))
    days, names = (FIRST_DAY + stories % DAYS).tolist(), json.dumps({name.lower(): 1 for name in NAMES})
    words = words_in(None, WORDS)
    placements = [(at + 1, int(stories[at]) + 1, days[at], days[at], names, words) for at in range(articles)]
    with scratch_library() as library:
        _store(library, vectors[:articles])
        with writing(db := library.db):
            db.conn.executemany("INSERT OR IGNORE INTO stories VALUES (?)", [row[1:2] for row in placements])
            db.conn.executemany("INSERT INTO placements VALUES (?, ?, ?, ?, NULL, ?, ?)", placements)
            db.execute("DELETE FROM unplaced")
        arrivals = [(at, vectors[at], days[at]) for at in range(articles, len(vectors))]
        rows = [["Exact, without `hnswlib`", *_place(library, arrivals[::2])]]
        build_graph(library)
        rows.append(["HNSW graph", *_place(library, arrivals[1::2])])
        after = db.execute("SELECT id, story FROM placements WHERE id <= ? ORDER BY id", [articles]).fetchall()
    moved = sum(now != then[:2] for now, then in zip(after, placements, strict=True))
    header = [f"Placing one among {articles:,}", "Median", "95th percentile", "First of a process"]
    note = f"{queries} new articles on {cores()} cores, which moved {moved} of the others."
    return {"library-placing": f"{table(header, rows)}\n\n{note}"}


def _store(library: Library, vectors: np.ndarray) -> None:
    with writing(library.db):
        for number, vector in enumerate(vectors):
            library.insert(NewArticle(f"Article {number}"), vector, "synthetic", "import")


def _place(library: Library, arrivals: list[tuple[int, np.ndarray, int]]) -> list[str]:
    """The time runs from when the article is stored until its story is on disk."""
    index, seconds = VectorIndex(), []
    for number, vector, day in arrivals:
        article = NewArticle(
            f"Article {number} names {', '.join(NAMES)}. {WORDS}", date=date.fromordinal(day).isoformat()
        )
        with writing(library.db):
            library.insert(article, vector, "synthetic", "feed")
        start = time.perf_counter()
        place_some(library, index)
        seconds.append(time.perf_counter() - start)
    return [*(f"{each:.1f} ms" for each in np.percentile(seconds[1:], [50, 95]) * 1000), f"{seconds[0]:.1f} s"]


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
