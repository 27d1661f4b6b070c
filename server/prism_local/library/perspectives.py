"""Finds articles on the same story that differ from each other in their politics."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from prism_local.analyzer import Analyzer
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.copies import address_key, is_copy, word_runs
from prism_local.language import is_foreign
from prism_local.library.articles import Article
from prism_local.library.diversify import DEFAULT_K, diversify
from prism_local.library.index import VectorIndex
from prism_local.library.leads import embed_leads
from prism_local.library.stances import Stance, stance_of
from prism_local.library.store import Library

MIN_SIMILARITY = 0.65
"""The least cosine of two leads on one story. Just below it, a third of the nearest articles are on another subject."""
MU, LEAN_WEIGHT = 0.15, 4.0
"""Chosen on the validation outlets, to keep about 95% of the nearest neighbours' similarity."""
SPARE_CANDIDATES = 10
"""Candidates beyond `k`. Each costs a reading of its stance, the first time."""
NEIGHBOURS = 200
"""Looked at to find the candidates. Many may be copies of one wire story."""


def find_perspectives(
    library: Library, index: VectorIndex, analyzer: Analyzer, query: NewArticle, k: int = DEFAULT_K
) -> dict[str, Any]:
    """The reply of `POST /v1/library/perspectives`. The query is not stored."""
    size, near = library.count(), {}
    if size and not is_foreign(query.text):  # To an English embedder, all texts in another language look alike.
        library.refresh_vectors(analyzer.embedder)
        vector = embed_leads(analyzer.embedder, [(query.title, query.text)])[0]
        near = {id: cosine for id, cosine in index.search(library, vector, NEIGHBOURS) if cosine >= MIN_SIMILARITY}
    neighbours = (article for id in near for article in library.get([id]))
    candidates = list(islice(_others(query, neighbours), k + SPARE_CANDIDATES))
    stances = [stance_of(library, analyzer, article) for article in candidates]
    views = np.array([political_view(stance, len(analyzer.pack.topics)) for stance in stances])
    chosen = diversify(np.array([near[article.id] for article in candidates]), views, k, MU)
    perspectives = [_perspective(candidates[at], near[candidates[at].id], stances[at]) for at in chosen]
    return {"perspectives": perspectives, "library_size": size, "models": analyzer.reported_versions}


def political_view(stance: Stance, topics: int) -> np.ndarray:
    """PRISM's embedding, and the overall lean as one more dimension, which articles on different topics share."""
    return np.append(stance.dense(topics), LEAN_WEIGHT * (stance.lean or 0.0))


def _others(query: NewArticle, neighbours: Iterable[Article]) -> Iterator[Article]:
    """Leaves out the query itself, by its address or its words, and all but the first copy of any text."""
    address, seen = address_key(query.url), [word_runs(query.text)]
    for article in neighbours:
        runs = word_runs(article.text)
        if not (address and address == address_key(article.url)) and not any(is_copy(runs, other) for other in seen):
            seen.append(runs)
            yield article


def _perspective(article: Article, similarity: float, stance: Stance) -> dict[str, Any]:
    return {
        "id": article.id,
        "title": article.title,
        "url": article.url,
        "date": article.date,
        "excerpt": article.excerpt,
        "similarity": round(min(similarity, 1.0), 4),
        "topics": stance.topics,
    }
