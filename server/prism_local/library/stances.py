"""The stance of stored articles: computed when first needed, then kept with the model and pack that made it."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from prism_local.analyzer import Analyzer
from prism_local.language import is_foreign
from prism_local.library.articles import Article
from prism_local.library.store import Library

READ_CHARS = 20_000
"""How much of an article is read, so that a book among the candidates cannot stall a query."""


@dataclass(frozen=True)
class Stance:
    topics: list[dict[str, Any]]
    """`id`, `name`, `stance` and `score`, as in a report."""
    embedding: list[tuple[int, float]]
    """PRISM's embedding where it is not zero, by the topic's place in the pack."""
    lean: float | None

    def dense(self, width: int) -> np.ndarray:
        embedding = np.zeros(width, np.float32)
        for place, score in self.embedding:
            embedding[place] = score
        return embedding


def read_stance(analyzer: Analyzer, text: str) -> Stance:
    text = text[:READ_CHARS]
    if is_foreign(text):
        return Stance([], [], None)
    (topics, lean), embedding = analyzer.stance(text), analyzer.embed(text)
    return Stance(
        [{"id": topic.id, "name": topic.name, "stance": topic.stance, "score": topic.score} for topic in topics],
        [(place, round(float(embedding[place]), 4)) for place in np.flatnonzero(embedding).tolist()],
        lean,
    )


def kept_stance(library: Library, analyzer: Analyzer, id: int) -> Stance | None:
    query = "SELECT topics, embedding, lean FROM stances WHERE id = ? AND model = ? AND pack = ?"
    for topics, embedding, lean in library.db.execute(query, [id, *_makers(analyzer)]).fetchall():
        return Stance(json.loads(topics), [tuple(pair) for pair in json.loads(embedding)], lean)
    return None


def stance_of(library: Library, analyzer: Analyzer, article: Article) -> Stance:
    if stance := kept_stance(library, analyzer, article.id):
        return stance
    stance = read_stance(analyzer, article.text)
    library.db.execute(  # The SELECT finds nothing if the article was deleted meanwhile.
        "INSERT OR IGNORE INTO stances SELECT id, ?, ?, ?, ?, ? FROM articles WHERE id = ?",
        [*_makers(analyzer), json.dumps(stance.topics), json.dumps(stance.embedding), stance.lean, article.id],
    )
    return stance


def _makers(analyzer: Analyzer) -> tuple[str, str]:
    return analyzer.versions["prism"], analyzer.versions["pack"]
