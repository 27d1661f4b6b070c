"""Adds, finds and deletes articles. Whatever a call has returned is on disk."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sqlite_utils import Database

from prism_local.errors import InputError, TooLargeError
from prism_local.inputs.articles import NewArticle, storable
from prism_local.inputs.copies import address_key, digest, is_revision, word_runs
from prism_local.inputs.outlets import outlet_domains
from prism_local.library.articles import Article, Source
from prism_local.library.database import connect, default_folder, deleting, outdate_index, writing
from prism_local.library.leads import LEAD_CHARS, embed_leads
from prism_local.library.merging import Arrival, merged
from prism_models.runtime.embedder import Embedder

PAGE_ROWS = 500
"""Long reads go a page at a time, so that a slow reader never keeps a writer waiting."""
REVISIONS = 5
"""How many of the latest articles at an address a new text is compared with. A table may give one address to all."""
MAX_QUERY_CHARS = 500
MAX_ID = 2**63 - 1
VECTOR_TYPE = np.dtype("<f4")

_COLUMNS = "a.id, a.title, a.url, a.date, a.lean, a.source, a.added_at, a.read_at, a.text, a.outlet, a.quotations"
_WRITTEN = "digest, address_key, source, added_at, read_at, lean, date, url, title, text, outlet, quotations"
_VALUES = re.sub(r"\w+", "?", _WRITTEN)
_READ = ("saved", "history")


class Added(NamedTuple):
    id: int
    added: bool
    """False if the library had it already."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Library:
    """One connection, for one thread."""

    def __init__(self, db: Database, folder: Path) -> None:
        self.db, self.folder = db, folder

    @classmethod
    @contextmanager
    def open(cls, create: bool = False, folder: Path | None = None) -> Iterator["Library"]:
        """The user's library. Pass `create` to add to it; without that, a missing one reads as empty."""
        folder = folder or default_folder()
        with connect(folder, create) as db:
            yield cls(db, folder)

    def add(
        self, articles: Sequence[NewArticle], embedder: Embedder, source: Source, revise: bool = False
    ) -> list[Added]:
        """All or none. A page that the reader has open is the latest, so saving or reading one implies `revise`."""
        return self.merge([_arriving(article, source) for article in articles], embedder, revise or source in _READ)

    def merge(self, arrivals: Sequence[Arrival], embedder: Embedder, revise: bool = False) -> list[Added]:
        """The same for articles with a past of their own. `merged` says what becomes of one that is there already."""
        # Embedded ahead, so that no other writer waits for it.
        planned = [self._plan(arrival, revise) for arrival in arrivals]
        leads = list(
            {_lead(after): None for _, before, after in planned if not before or _lead(before) != _lead(after)}
        )
        vectors = dict(zip(leads, embed_leads(embedder, leads), strict=True)) if leads else {}

        def vector(arrival: Arrival) -> np.ndarray:
            lead = _lead(arrival)  # Another process, or an earlier one of these, may have changed the plan.
            return vectors[lead] if lead in vectors else embed_leads(embedder, [lead])[0]

        results = []
        with writing(self.db):
            for arrival in arrivals:
                id, before, after = self._plan(arrival, revise)
                if before is None:
                    id = self._insert(after, vector(after), embedder.version)
                elif after != before:
                    self.db.execute(
                        f"UPDATE articles SET ({_WRITTEN}) = ({_VALUES}) WHERE id = ?", [*_values(after), id]
                    )
                    if _lead(after) != _lead(before):
                        self._replace_vector(id, vector(after), embedder.version)
                results.append(Added(id, before is None))
        return results

    def insert(self, article: NewArticle, vector: np.ndarray, embedder: str, source: Source) -> int:
        """Call it inside `writing`."""
        return self._insert(_arriving(article, source), vector, embedder)

    def _insert(self, arrival: Arrival, vector: np.ndarray, embedder: str) -> int:
        id = self.db.execute(f"INSERT INTO articles ({_WRITTEN}) VALUES ({_VALUES})", _values(arrival)).lastrowid or 0
        self.db.execute("INSERT INTO vectors VALUES (?, ?, ?)", [id, embedder, vector.astype(VECTOR_TYPE).tobytes()])
        return id

    def _replace_vector(self, id: int, vector: np.ndarray, embedder: str) -> None:
        values = [embedder, vector.astype(VECTOR_TYPE).tobytes(), id]
        self.db.execute("UPDATE vectors SET embedder = ?, vector = ? WHERE id = ?", values)
        outdate_index(self.db)

    def _plan(self, arrival: Arrival, revise: bool) -> tuple[int, Arrival | None, Arrival]:
        """The id of the stored article that this is, if any, what it is now, and what it will be."""
        for known in self.get([self.find(arrival.article) or 0]):
            lean = None if known.lean_from_domain else known.lean
            article = NewArticle(known.text, known.title, known.url, lean, known.date, known.outlet, known.quotations)
            stored = Arrival(article, known.source, known.added_at, known.read_at)
            return known.id, stored, merged(stored, arrival, revise)
        return 0, None, arrival

    def find(self, article: NewArticle) -> int | None:
        """The id of the stored article with this text, or of an earlier version at its address."""
        for (id,) in self._rows("SELECT id FROM articles WHERE digest = ?", digest(article.text)):
            return id
        query = "SELECT id, text FROM articles WHERE address_key = ? ORDER BY id DESC LIMIT ?"
        earlier = self._rows(query, address_key(article.url), REVISIONS)
        return next((id for id, text in earlier if is_revision(word_runs(text), word_runs(article.text))), None)

    def count(self, words: str = "", source: Source | None = None) -> int:
        rows, values = _matching(words, source)
        return self._rows(f"SELECT count(*) FROM {rows}", *values)[0][0]

    def search(self, words: str = "", source: Source | None = None, limit: int = 20, offset: int = 0) -> list[Article]:
        """Those that hold all the words and "quoted phrases", the best match first. With no words, the newest first."""
        rows, values = _matching(words, source)
        order = "rank" if words.strip() else "a.id DESC"
        found = self._rows(f"SELECT a.id FROM {rows} ORDER BY {order} LIMIT ? OFFSET ?", *values, limit, offset)
        return self.get([id for (id,) in found])

    def listing(self, words: str, source: Source | None, limit: int, offset: int = 0) -> dict[str, Any]:
        """The reply of `GET /v1/library/articles`."""
        articles = [article.listed() for article in self.search(words, source, limit, offset)]
        return {"articles": articles, "total": self.count(words, source), "library_size": self.count()}

    def get(self, ids: Sequence[int]) -> list[Article]:
        """Those that exist, in the order of `ids`."""
        query = f"SELECT {_COLUMNS} FROM articles a WHERE id = ?"
        return [self._article(row) for id in ids if 0 < id <= MAX_ID for row in self._rows(query, id)]

    def __iter__(self) -> Iterator[Article]:
        return self.articles()

    def articles(self, after: int = 0) -> Iterator[Article]:
        """By rising id."""
        return map(self._article, self._pages(f"SELECT {_COLUMNS} FROM articles a", after))

    def embedded(self, embedder: Embedder) -> Iterator[tuple[Article, np.ndarray]]:
        """For mining: each article, with its vector from `embed_leads`."""
        self.refresh_vectors(embedder)
        for *row, vector in self._pages(f"SELECT {_COLUMNS}, vector FROM articles a JOIN vectors USING (id)"):
            yield self._article(row), np.frombuffer(vector, VECTOR_TYPE)

    def vectors(self, after: int = 0) -> Iterator[tuple[int, np.ndarray]]:
        """By rising id."""
        rows = self._pages("SELECT id, vector FROM vectors a", after)
        return ((id, np.frombuffer(vector, VECTOR_TYPE)) for id, vector in rows)

    def generation(self) -> str:
        """Changes whenever a vector is removed or replaced, and not when one is added."""
        return self._rows("SELECT generation FROM state")[0][0]

    def refresh_vectors(self, embedder: Embedder) -> None:
        """Embeds again whatever another embedder has embedded."""
        query = """SELECT id, title, text FROM articles WHERE id IN
            (SELECT id FROM vectors WHERE embedder < ? OR embedder > ? LIMIT ?)"""  # `!=` would not use the index.
        while rows := self._rows(query, embedder.version, embedder.version, PAGE_ROWS):
            vectors = embed_leads(embedder, [row[1:] for row in rows])
            with writing(self.db):
                for (id, *_), vector in zip(rows, vectors, strict=True):
                    self._replace_vector(id, vector, embedder.version)

    def delete(self, ids: Sequence[int]) -> int:
        """Deletes none unless all exist."""
        with deleting(self.db, self.folder):
            for id in set(ids):
                if not 0 < id <= MAX_ID or not self.db.execute("DELETE FROM articles WHERE id = ?", [id]).rowcount:
                    raise InputError(f"The library has no article {id}, so nothing was deleted.")
        return len(set(ids))

    def delete_history(self) -> int:
        """Deletes what only the history holds, and forgets that anything but a saved article was read."""
        with deleting(self.db, self.folder):
            count = self.db.execute("DELETE FROM articles WHERE source = 'history'").rowcount
            self.db.execute("UPDATE articles SET read_at = NULL WHERE read_at IS NOT NULL AND source != 'saved'")
        return count

    def delete_all(self) -> int:
        """The articles, the feeds and the table of domains."""
        with deleting(self.db, self.folder):
            counts = [self.db.execute(f"DELETE FROM {table}").rowcount for table in ("articles", "feeds", "domains")]
        return counts[0]

    def _article(self, row: Sequence[Any]) -> Article:
        id, title, url, date, own, source, added_at, read_at, text, outlet, spans = row
        lean = self._domain_lean(url, outlet) if own is None else own
        quotations = tuple((start, end) for start, end in json.loads(spans))
        return Article(id, title, url, date, lean, source, added_at, read_at, text, outlet, quotations, lean != own)

    def _domain_lean(self, url: str | None, outlet: str | None) -> float | None:
        for domain in outlet_domains(url, outlet):
            for (lean,) in self._rows("SELECT lean FROM domains WHERE domain = ?", domain):
                return lean
        return None

    def _pages(self, select: str, after: int = 0) -> Iterator[Any]:
        while rows := self._rows(f"{select} WHERE a.id > ? ORDER BY a.id LIMIT ?", after, PAGE_ROWS):
            yield from rows
            after = rows[-1][0]

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()


def _arriving(article: NewArticle, source: Source) -> Arrival:
    return Arrival(article, source, now(), now() if source in _READ else None)


def _lead(arrival: Arrival) -> tuple[str | None, str]:
    return arrival.article.title, arrival.article.text[:LEAD_CHARS]


def _values(arrival: Arrival) -> list[Any]:
    """For `_WRITTEN`."""
    new, *past = arrival
    keys = [digest(new.text), address_key(new.url)]
    return [*keys, *past, new.lean, new.date, new.url, new.title, new.text, new.outlet, json.dumps(new.quotations)]


def _matching(words: str, source: Source | None) -> tuple[str, list[str]]:
    """The SQL after FROM, and its values. Every term is quoted, so none is read as an operator."""
    if len(words) > MAX_QUERY_CHARS:
        raise TooLargeError(f"The search is longer than the limit of {MAX_QUERY_CHARS} characters. Use fewer words.")
    rows, values = "articles a WHERE true", []
    if words.strip():
        terms = re.findall(r'"([^"]*)"|([^\s"]+)', re.sub("[“”]", '"', storable(words)))
        rows = "articles_fts CROSS JOIN articles a ON a.id = articles_fts.rowid WHERE articles_fts MATCH ?"
        values.append(" ".join(f'"{phrase or word}"' for phrase, word in terms) or '""')
    return (f"{rows} AND a.source = ?", [*values, source]) if source else (rows, values)
