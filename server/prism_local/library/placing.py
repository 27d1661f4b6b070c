"""Puts each new article into a story, and moves no other."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from prism_local.library.articles import Article
from prism_local.library.database import writing
from prism_local.library.index import VectorIndex
from prism_local.library.likeness import NEIGHBOURS, Neighbour, Neighbourhood, Traits, day_of
from prism_local.library.store import VECTOR_TYPE, Library

BATCH_ARTICLES = 64
"""Placed in one transaction."""
REQUEST_ARTICLES = 4 * BATCH_ARTICLES
"""The most that one request places. Only a library from before there were stories has more waiting."""


def unplaced(library: Library) -> int:
    return library.db.table("unplaced").count


def place_some(library: Library, index: VectorIndex) -> None:
    """For a request, which must not wait for a whole library."""
    placed = 0
    for count in placing(library, index):
        if (placed := placed + count) >= REQUEST_ARTICLES:
            return


def placing(library: Library, index: VectorIndex) -> Iterator[int]:
    """Places the articles that wait, in the order of their arrival, and yields each stored batch's size."""
    db = library.db
    while db.execute("SELECT 1 FROM unplaced LIMIT 1").fetchall():
        index.load(library)  # Ahead, so that no other writer waits for it.
        with writing(db):
            query = "SELECT id, vector FROM unplaced CROSS JOIN vectors USING (id) ORDER BY id LIMIT ?"
            waiting = db.execute(query, [BATCH_ARTICLES]).fetchall()
            for id, vector in waiting:
                _place(library, index, library.get([id])[0], np.frombuffer(vector, VECTOR_TYPE))
        if not waiting:
            return
        yield len(waiting)


def traits_of(article: Article) -> Traits:
    seen = None if article.source == "import" else day_of(article.added_at)
    return Traits.of(article.title, article.text, day_of(article.date, article.url), seen)


def placed_neighbours(library: Library, nearest: Sequence[tuple[int, float]]) -> dict[int, Neighbour]:
    """Those of a search's results that have a story, by id and in the same order."""
    query = "SELECT id, story, names, day, seen, words FROM placements WHERE id IN (SELECT value FROM json_each(?))"
    rows = library.db.execute(query, [json.dumps([id for id, _ in nearest])]).fetchall()
    placed: dict[int, Any] = {id: (story, Traits(json.loads(names), *rest)) for id, story, names, *rest in rows}
    return {id: Neighbour(id, placed[id][0], cosine, placed[id][1]) for id, cosine in nearest if id in placed}


def _place(library: Library, index: VectorIndex, article: Article, vector: np.ndarray) -> None:
    db, own = library.db, traits_of(article)
    [(last_placed,)] = db.execute("SELECT max(id) FROM placements").fetchall()
    nearest = index.search(library, vector, NEIGHBOURS + 1, up_to=last_placed or 0)
    story = Neighbourhood(own, list(placed_neighbours(library, nearest).values())[:NEIGHBOURS]).story()
    story = story or db.execute("INSERT INTO stories DEFAULT VALUES").lastrowid
    listed = own.day or day_of(article.added_at) or 0
    db.execute(
        "INSERT INTO placements (id, story, listed, day, seen, names, words) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [article.id, story, listed, own.day, own.seen, json.dumps(own.names), own.words],
    )
    db.execute("DELETE FROM unplaced WHERE id = ?", [article.id])
