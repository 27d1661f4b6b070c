"""Adds, finds and deletes articles. Whatever a call has returned is on disk."""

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
from prism_local.inputs.copies import address_key, digest, host_of, is_revision, word_runs
from prism_local.library.articles import Article, Source
from prism_local.library.database import connect, default_folder, deleting, outdate_index, writing
from prism_local.library.leads import embed_leads
from prism_models.runtime.embedder import Embedder

PAGE_ROWS = 500
"""Long reads go a page at a time, so that a slow reader never keeps a writer waiting."""
REVISIONS = 5
"""How many of the latest articles at an address a new text is compared with. A table may give one address to all."""
MAX_QUERY_CHARS = 500
MAX_ID = 2**63 - 1
VECTOR_TYPE = np.dtype("<f4")

_COLUMNS = "a.id, a.title, a.url, a.date, a.lean, a.source, a.added_at, a.read_at, a.text"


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

    def add(self, articles: Sequence[NewArticle], embedder: Embedder, source: Source) -> list[Added]:
        """All or none. One that is there already gains only a lean, and a title, address or date that it lacked."""
        new = [number for number, article in enumerate(articles) if self._find(article) is None]
        leads = [(articles[number].title, articles[number].text) for number in new]
        vectors = dict(zip(new, embed_leads(embedder, leads), strict=True)) if new else {}
        results = []
        with writing(self.db):
            for number, article in enumerate(articles):
                if (known := self._find(article)) is not None:
                    self._update(known, article, source)
                    results.append(Added(known, False))
                    continue
                if number not in vectors:  # Another process has just deleted it.
                    vectors[number] = embed_leads(embedder, [(article.title, article.text)])[0]
                results.append(Added(self.insert(article, vectors[number], embedder.version, source), True))
        return results

    def insert(self, article: NewArticle, vector: np.ndarray, embedder: str, source: Source) -> int:
        """Call it inside `writing`."""
        cursor = self.db.execute(
            """INSERT INTO articles (digest, address_key, source, added_at, read_at, lean, date, url, title, text)
            VALUES (:digest, :address_key, :source, :now, :read_at, :lean, :date, :url, :title, :text)""",
            _fields(article, source) | {"digest": digest(article.text), "now": now()},
        )
        row = [cursor.lastrowid, embedder, vector.astype(VECTOR_TYPE).tobytes()]
        return self.db.execute("INSERT INTO vectors VALUES (?, ?, ?)", row).lastrowid or 0

    def _find(self, article: NewArticle) -> int | None:
        for (id,) in self._rows("SELECT id FROM articles WHERE digest = ?", digest(article.text)):
            return id
        query = "SELECT id, text FROM articles WHERE address_key = ? ORDER BY id DESC LIMIT ?"
        earlier = self._rows(query, address_key(article.url), REVISIONS)
        return next((id for id, text in earlier if is_revision(word_runs(text), word_runs(article.text))), None)

    def _update(self, id: int, article: NewArticle, source: Source) -> None:
        # What the user has asked to keep must outlive `delete_history`, and a saved article stays one.
        if source == "history":  # Nor may reading leave an address or a title that `delete_history` would spare.
            article = NewArticle(article.text)
        columns = "lean, title, url, address_key, date, read_at, source"
        values = """coalesce(:lean, lean), coalesce(title, :title), coalesce(url, :url),
            coalesce(address_key, :address_key), coalesce(date, :date), coalesce(read_at, :read_at),
            CASE WHEN source = 'history' OR :source = 'saved' THEN :source ELSE source END"""
        self.db.execute(
            f"UPDATE articles SET ({columns}) = ({values}) WHERE id = :id AND ({columns}) IS NOT ({values})",
            _fields(article, source) | {"id": id},
        )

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

    def labelled(self, embedder: Embedder) -> Iterator[tuple[Article, np.ndarray]]:
        """For mining: each article that has a lean, with its vector from `embed_leads`."""
        self.refresh_vectors(embedder)
        for *row, vector in self._pages(f"SELECT {_COLUMNS}, vector FROM articles a JOIN vectors USING (id)"):
            if (article := self._article(row)).lean is not None:
                yield article, np.frombuffer(vector, VECTOR_TYPE)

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
            vectors = embed_leads(embedder, [row[1:] for row in rows]).astype(VECTOR_TYPE)
            with writing(self.db):
                for (id, *_), vector in zip(rows, vectors, strict=True):
                    values = [embedder.version, vector.tobytes(), id]
                    self.db.execute("UPDATE vectors SET embedder = ?, vector = ? WHERE id = ?", values)
                outdate_index(self.db)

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
        id, title, url, date, lean, *rest = row
        return Article(id, title, url, date, self._domain_lean(url) if lean is None else lean, *rest)

    def _domain_lean(self, url: str | None) -> float | None:
        host = host_of(url)
        while host:
            for (lean,) in self._rows("SELECT lean FROM domains WHERE domain = ?", host):
                return lean
            host = host.partition(".")[2]
        return None

    def _pages(self, select: str, after: int = 0) -> Iterator[Any]:
        while rows := self._rows(f"{select} WHERE a.id > ? ORDER BY a.id LIMIT ?", after, PAGE_ROWS):
            yield from rows
            after = rows[-1][0]

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()


def _fields(article: NewArticle, source: Source) -> dict[str, Any]:
    read_at = now() if source in ("saved", "history") else None
    return vars(article) | {"address_key": address_key(article.url), "source": source, "read_at": read_at}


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
