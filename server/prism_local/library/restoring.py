"""Reads an export back: the articles as they were, the feeds with what was taken from them, and the domains."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from pathlib import Path
from typing import Annotated, Any

import msgspec

from prism_local.errors import InputError
from prism_local.extraction import Quotations
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.lean import LeanColumn
from prism_local.library.articles import EXPORT_VERSION, Source
from prism_local.library.database import writing
from prism_local.library.importing import BATCH_ARTICLES, Importer
from prism_local.library.merging import Arrival
from prism_local.text.decoding import decode, decoded_lines
from prism_models.runtime.validation import validated

_Lean = Annotated[float, msgspec.Meta(ge=-1, le=1)]
_LEANS = LeanColumn("-1..1", 1.0)


@dataclass
class _Article:
    id: int
    text: str
    source: Source
    added_at: str
    read_at: str | None = None
    title: str | None = None
    url: str | None = None
    date: str | None = None
    outlet: str | None = None
    quotations: Quotations = ()
    lean: str | float | None = None
    lean_from_domain: bool = False


@dataclass
class _Entry:
    digest: str
    marks: dict[str, str] | None = None
    article: int | None = None
    stand_in: bool = False

    @property
    def stored_marks(self) -> str | None:
        return None if self.marks is None else json.dumps(self.marks)


@dataclass
class _Feed:
    url: str
    lean: _Lean | None = None
    synced_at: str | None = None
    origin: str | None = None
    gone: bool = False
    entries: list[_Entry] = field(default_factory=list)


@dataclass
class _Rest:
    feeds: list[_Feed]
    domains: dict[str, _Lean]


def is_export(path: Path) -> bool:
    """By its first line. Version 1 names no version."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        if not decode(file.read(64)).lstrip().startswith("{"):
            return False
    fields = _fields(next(filter(str.strip, decoded_lines(path))))
    return {"id", "text", "source", "added_at", "read_at"} <= fields.keys() or {"version", "library"} == fields.keys()


def restore(importer: Importer, path: Path, reads_leans: bool, lean: float | None) -> None:
    """Adds to what the library has. `lean` is for the articles that have none."""
    rests: list[_Rest] = []
    ids: dict[int | None, int] = {}
    lines = _read(importer, path, rests, reads_leans, lean)
    while batch := list(islice(lines, BATCH_ARTICLES)):
        added = importer.merge([arrival for _, arrival in batch])
        ids |= {then: now.id for (then, _), now in zip(batch, added, strict=True)}
    for rest in rests:
        _store(importer, rest, ids)


def _read(
    importer: Importer, path: Path, rests: list[_Rest], reads_leans: bool, lean: float | None
) -> Iterator[tuple[int, Arrival]]:
    for number, line in enumerate(decoded_lines(path), 1):
        if not line.strip():
            continue
        fields = _fields(line)
        if isinstance(version := fields.get("version"), int | float) and version > EXPORT_VERSION:
            raise InputError(f"{path} was exported by a newer prism-local. Upgrade to read it.")
        try:
            if not fields:
                raise InputError("The line is not a JSON object. The export may have been cut short.")
            if isinstance(fields.get("library"), dict):
                rests.append(validated(fields["library"], _Rest, InputError))
            if fields.keys() - {"version", "library"}:
                article = validated(fields, _Article, InputError, strict=False)  # pandas writes an id as 1.0.
                yield article.id, _arrival(article, reads_leans, lean)
        except InputError as error:
            importer.skip(f"{path}, line {number}: {error}")


def _arrival(given: _Article, reads_leans: bool, lean: float | None) -> Arrival:
    own = _LEANS.read(given.lean) if reads_leans and not given.lean_from_domain else None
    article = NewArticle(given.text, given.title, given.url, lean if own is None else own, given.date, given.outlet)
    offsets = [0, *(offset for span in given.quotations for offset in span), len(article.text)]
    if article.text == given.text and all(first <= second for first, second in pairwise(offsets)):
        article = replace(article, quotations=given.quotations)
    return Arrival(article, given.source, given.added_at, given.read_at)


def _store(importer: Importer, rest: _Rest, ids: dict[int | None, int]) -> None:
    db = importer.library.db
    with writing(db):
        db.conn.executemany("INSERT OR IGNORE INTO domains VALUES (?, ?)", rest.domains.items())
        for feed in rest.feeds:
            db.execute(
                "INSERT OR IGNORE INTO feeds (url, lean, synced_at, origin, gone) VALUES (?, ?, ?, ?, ?)",
                [feed.url, feed.lean, feed.synced_at, feed.origin, feed.gone],
            )
            db.conn.executemany(
                """INSERT OR IGNORE INTO entries (feed, digest, marks, article, stand_in)
                VALUES (?, ?, ?, (SELECT id FROM articles WHERE id = ?), ?)""",
                [
                    (
                        feed.url,
                        each.digest,
                        each.stored_marks,
                        ids.get(each.article),
                        each.stand_in,
                    )
                    for each in feed.entries
                ],
            )
    for feed in rest.feeds:
        if not feed.gone:
            importer.warn(f"Following {feed.url}.")


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
