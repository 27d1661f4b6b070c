"""The stance of stored articles: computed when first needed, then kept under a key of all that made it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from prism_local import report
from prism_local.analyzer import Analyzer
from prism_local.inputs.copies import digest
from prism_local.language import is_foreign
from prism_local.library.articles import Article
from prism_local.library.database import writing
from prism_local.library.store import Library
from prism_local.text.document import Quotations

READ_CHARS = 20_000
"""How much of an article is read, so that a book among the candidates cannot stall a query."""


@dataclass(frozen=True)
class Stance:
    topics: list[dict[str, Any]]
    """`id`, `name`, `stance` and `score`, as in a report."""

    @property
    def side(self) -> report.Stance:
        """Over all its topics."""
        sides = {topic["stance"] for topic in self.topics} - {"none"}
        return "mixed" if len(sides) > 1 else next(iter(sides), "none")


def read_stance(analyzer: Analyzer, text: str, title: str | None, quotations: Quotations = ()) -> Stance:
    text = text[:READ_CHARS]
    if is_foreign(text):
        return Stance([])
    quotations = tuple((start, min(end, len(text))) for start, end in quotations if start < len(text))
    topics, _ = analyzer.stance(text, title=title, quotations=quotations)
    return Stance([{name: getattr(topic, name) for name in ("id", "name", "stance", "score")} for topic in topics])


def kept_stance(library: Library, analyzer: Analyzer, id: int) -> Stance | None:
    query = "SELECT model, title, digest, quotations, topics FROM stances JOIN articles USING (id)"
    rows = library.db.execute(f"{query} WHERE id = ? AND pack = ?", [id, analyzer.versions["pack"]]).fetchall()
    for key, title, text_digest, quotations, topics in rows:
        if key == _key(analyzer, title, text_digest, json.loads(quotations)):
            return Stance(json.loads(topics))
    return None


def stance_of(library: Library, analyzer: Analyzer, article: Article) -> Stance:
    """Replaces an outdated one of the same pack. Those of other packs stay, for a user who switches back."""
    if stance := kept_stance(library, analyzer, article.id):
        return stance
    stance = read_stance(analyzer, article.text, article.title, article.quotations)
    key, pack = _key(analyzer, article.title, digest(article.text), article.quotations), analyzer.versions["pack"]
    with writing(library.db):
        library.db.execute("DELETE FROM stances WHERE id = ? AND pack = ?", [article.id, pack])
        library.db.execute(  # The SELECT finds nothing if the article was deleted meanwhile.
            "INSERT INTO stances SELECT id, ?, ?, ? FROM articles WHERE id = ?",
            [key, pack, json.dumps(stance.topics), article.id],
        )
    return stance


def _key(analyzer: Analyzer, title: str | None, text_digest: str, quotations: Quotations) -> str:
    """For the `model` column."""
    makers = [_release(), analyzer.versions, title, text_digest, quotations]
    return hashlib.sha256(json.dumps(makers, sort_keys=True).encode()).hexdigest()[:16]


@cache
def _release() -> str:
    """Stands for the code and its constants."""
    return version("prism-local-news")
