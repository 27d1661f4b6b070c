"""The list of the feeds that the user follows."""

from dataclasses import dataclass

from prism_local.errors import InputError
from prism_local.library.database import deleting, writing
from prism_local.library.store import Library


@dataclass(frozen=True)
class Feed:
    url: str
    lean: float | None
    etag: str | None
    modified: str | None
    synced_at: str | None
    origin: str | None
    """Where a page or a redirect gave `url`, the IP address that answered the user's own. See `fetching.download`."""
    gone: bool
    """Its server said that it will not come back."""


def list_feeds(library: Library) -> list[Feed]:
    return [Feed(**row) for row in library.db.table("feeds").rows]


def subscribe(library: Library, url: str, lean: float | None, origin: str | None) -> Feed:
    """A lean labels the feed's earlier entries too."""
    db = library.db
    with writing(db):
        db.execute(
            """INSERT INTO feeds (url, lean, origin) VALUES (?, ?, ?) ON CONFLICT (url) DO UPDATE
            SET lean = coalesce(excluded.lean, lean), origin = iif(origin IS NULL, NULL, excluded.origin), gone = 0""",
            [url, lean, origin],
        )
        if lean is not None:
            db.execute(
                "UPDATE articles SET lean = ? WHERE id IN (SELECT article FROM entries WHERE feed = ?)", [lean, url]
            )
        return Feed(**db.table("feeds").get(url))


def move(library: Library, feed: Feed, url: str, origin: str) -> Feed:
    """What was taken under the old address counts under the new one, which the user may follow already."""
    db = library.db
    with writing(db):
        db.execute(
            """INSERT INTO feeds (url, lean, synced_at, origin) VALUES (?, ?, ?, ?)
            ON CONFLICT (url) DO UPDATE SET lean = coalesce(excluded.lean, lean), gone = 0""",
            [url, feed.lean, feed.synced_at, origin],
        )
        for table in ("entries", "pauses"):
            db.execute(f"UPDATE OR IGNORE {table} SET feed = ? WHERE feed = ?", [url, feed.url])
        db.execute("DELETE FROM feeds WHERE url = ?", [feed.url])
        return Feed(**db.table("feeds").get(url))


def unfollow(library: Library, url: str) -> None:
    with deleting(library.db, library.folder):
        if not library.db.execute("DELETE FROM feeds WHERE url = ?", [url]).rowcount:
            raise InputError(f"You do not follow {url}. `prism-local library feeds` lists those that you do.")
