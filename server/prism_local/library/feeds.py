"""Follows feeds. An entry is taken once, so an article that the user deleted does not come back."""

import time
from dataclasses import dataclass, replace

from prism_local.errors import InputError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.feeds import Entry, read_entries
from prism_local.inputs.fetching import Download, TemporaryFetchError, download
from prism_local.inputs.sources import downloaded_article
from prism_local.library.database import deleting, writing
from prism_local.library.importing import Importer
from prism_local.library.store import Library, now

WHOLE_CHARS = 1500
"""An entry with less text than this is taken for a summary, and its link is fetched."""
FEED_TIME_S = 300
"""What one feed's links may take in one sync. The next sync goes on from there."""
RETRY_DAYS = 3
"""How long a page that did not answer is tried again, while the feed's summary stands in for it."""

_ACCEPT = "application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.1"


@dataclass(frozen=True)
class Feed:
    url: str
    lean: float | None
    etag: str | None
    modified: str | None
    synced_at: str | None


def list_feeds(library: Library) -> list[Feed]:
    return [Feed(**row) for row in library.db.table("feeds").rows]


def unfollow(library: Library, url: str) -> None:
    with deleting(library.db, library.folder):
        if not library.db.execute("DELETE FROM feeds WHERE url = ?", [url]).rowcount:
            raise InputError(f"You do not follow {url}. `prism-local library feeds` lists those that you do.")


def follow(importer: Importer, url: str, lean: float | None, page: Download) -> None:
    """Takes the entries of a feed just downloaded, and keeps it for `sync`. A lean labels its earlier entries too."""
    entries, db = read_entries(page), importer.library.db
    with writing(db):
        db.execute("INSERT OR IGNORE INTO feeds (url) VALUES (?)", [url])
        if lean is not None:
            db.execute("UPDATE feeds SET lean = ? WHERE url = ?", [lean, url])
            db.execute(
                "UPDATE articles SET lean = ? WHERE id IN (SELECT article FROM entries WHERE feed = ?)", [lean, url]
            )
        feed = Feed(**db.table("feeds").get(url))
    _take(importer, feed, page, entries)


def sync(importer: Importer, feed: Feed) -> None:
    headers = {"Accept": _ACCEPT, "If-None-Match": feed.etag, "If-Modified-Since": feed.modified}
    page = download(feed.url, MAX_MARKUP_BYTES, {name: value for name, value in headers.items() if value})
    _complete_stand_ins(importer, feed, page.origin)
    if page.status == 304:
        importer.library.db.execute("UPDATE feeds SET synced_at = ? WHERE url = ?", [now(), feed.url])
    else:
        _take(importer, feed, page, read_entries(page))


def _take(importer: Importer, feed: Feed, page: Download, entries: list[Entry]) -> None:
    db, deadline, finished = importer.library.db, time.monotonic() + FEED_TIME_S, True
    for entry in entries:
        if db.table("entries").count_where("feed = ? AND digest = ?", [feed.url, entry.digest]):
            importer.known += 1
            continue
        if time.monotonic() > deadline:
            importer.warn(f"{feed.url} is slow. Run `prism-local library sync` for the rest of its entries.")
            return
        try:
            article, stand_in = _article(importer, entry, page.origin)
            [(id, added)] = importer.add([replace(article, lean=feed.lean, date=entry.date)], "feed")
        except InputError as error:
            importer.skip(f"{feed.url}, entry {entry.title[:60]!r}: {error}")
            if isinstance(error, TemporaryFetchError):
                finished = False
                continue
            id, added, stand_in = 0, False, False
        db.execute(  # Another process may have deleted the feed or the article meanwhile.
            """INSERT OR IGNORE INTO entries
            SELECT url, ?, (SELECT id FROM articles WHERE id = ?), ? FROM feeds WHERE url = ?""",
            [entry.digest, id, stand_in and added, feed.url],
        )
    # With the validators of a feed that is not finished, the next sync would be told that nothing is new.
    validators = [page.headers.get(name) if finished else None for name in ("ETag", "Last-Modified")]
    db.execute("UPDATE feeds SET etag = ?, modified = ?, synced_at = ? WHERE url = ?", [*validators, now(), feed.url])


def _article(importer: Importer, entry: Entry, origin: str) -> tuple[NewArticle, bool]:
    """The fullest text to be had, and whether the page may give a fuller one later."""
    stand_in = False
    if entry.link and len(entry.text) < WHOLE_CHARS:
        try:
            article = _linked(entry.link, origin)
            if len(article.text) >= len(entry.text):
                return replace(article, title=entry.title or article.title), False
        except InputError as error:
            if not entry.text:
                raise
            importer.warn(f"{error} Kept the feed's own text for {entry.title[:60]!r}.")
            stand_in = isinstance(error, TemporaryFetchError)
    if not entry.text:
        raise InputError("It has no text, and no link to a web page.")
    return NewArticle(entry.text, entry.title, entry.link), stand_in


def _complete_stand_ins(importer: Importer, feed: Feed, origin: str) -> None:
    library, deadline = importer.library, time.monotonic() + FEED_TIME_S
    query = """SELECT id FROM entries JOIN articles ON id = article
        WHERE feed = ? AND stand_in AND source = 'feed' AND julianday() - julianday(added_at) < ?"""
    replaced: list[int] = []
    for summary in library.get([id for (id,) in library.db.execute(query, [feed.url, RETRY_DAYS]).fetchall()]):
        if time.monotonic() > deadline:
            break
        try:
            text = _linked(summary.url or "", origin).text
        except TemporaryFetchError:
            continue
        except InputError:
            text = ""
        id = summary.id
        if len(text) > len(summary.text):
            [(id, _)] = importer.add([NewArticle(text, summary.title, summary.url, feed.lean, summary.date)], "feed")
        library.db.execute("UPDATE entries SET article = ?, stand_in = 0 WHERE article = ?", [id, summary.id])
        replaced += {summary.id} - {id}
    with deleting(library.db, library.folder):
        for id in replaced:
            library.db.execute("DELETE FROM articles WHERE id = ?", [id])


def _linked(url: str, origin: str) -> NewArticle:
    return downloaded_article(url, download(url, MAX_MARKUP_BYTES, origin=origin))
