"""The list of the feeds that the user follows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from prism_local.errors import InputError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.copies import address_key
from prism_local.inputs.opml import read_opml
from prism_local.library.database import deleting, writing
from prism_local.library.store import Library, now


@dataclass(frozen=True)
class Feed:
    url: str
    lean: float | None
    etag: str | None
    modified: str | None
    synced_at: str | None
    origin: str | None
    """Where a page or a redirect gave `url`, the IP address that answered the user's own. See `fetching.download`.
    Empty where a list gave it, which may then lead to no private address at all."""
    gone: bool
    """Its server said that it will not come back."""
    tried_at: str | None
    problem: str | None
    """Why the last sync failed, if it did."""


def list_feeds(library: Library) -> list[Feed]:
    return [Feed(**row) for row in library.db.table("feeds").rows]


def find_feed(library: Library, url: str) -> Feed | None:
    return next((Feed(**row) for row in list(library.db.query("SELECT * FROM feeds WHERE url = ?", [url]))), None)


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


def subscribe_to_list(library: Library, urls: Iterable[str]) -> list[str]:
    """Follows a stranger's addresses, and returns those that are new. A feed that is followed stays as it is."""
    added = []
    with writing(library.db):
        followed = {address_key(feed.url) for feed in list_feeds(library)}
        for url in urls:
            if (key := address_key(url)) not in followed:
                followed.add(key)
                library.db.execute("INSERT INTO feeds (url, origin) VALUES (?, '')", [url])
                added.append(url)
    return added


def subscribe_to_file(library: Library, path: Path, warn: Callable[[str], None]) -> str:
    """The same for an OPML file. Returns what to tell the user."""
    with path.open("rb") as file:
        listed = read_opml(file.read(MAX_MARKUP_BYTES + 1), str(path))
    for problem in listed.problems:
        warn(problem)
    added = len(subscribe_to_list(library, listed.urls))
    counts = f"Following {added:,} more feed{'s' * (added != 1)}; {len(listed.urls) - added:,} already followed."
    return f"{counts} `prism-local library sync` fetches their entries."


def note_attempt(library: Library, url: str, problem: str | None = None) -> None:
    library.db.execute("UPDATE feeds SET tried_at = ?, problem = ? WHERE url = ?", [now(), problem, url])


def move(library: Library, feed: Feed, url: str, origin: str) -> Feed:
    """What was taken under the old address counts under the new one, which the user may follow already."""
    db = library.db
    with writing(db):
        if not find_feed(library, feed.url):  # It was removed while it was being fetched.
            return feed
        db.execute(
            """INSERT INTO feeds (url, lean, synced_at, tried_at, origin) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (url) DO UPDATE SET lean = coalesce(excluded.lean, lean), gone = 0""",
            [url, feed.lean, feed.synced_at, now(), origin],
        )
        for table in ("entries", "pauses"):
            db.execute(f"UPDATE OR IGNORE {table} SET feed = ? WHERE feed = ?", [url, feed.url])
        db.execute("DELETE FROM feeds WHERE url = ?", [feed.url])
        return Feed(**db.table("feeds").get(url))


def unfollow(library: Library, url: str) -> None:
    with deleting(library.db, library.folder):
        if not library.db.execute("DELETE FROM feeds WHERE url = ?", [url]).rowcount:
            raise InputError(f"You do not follow {url}. `prism-local library feeds` lists those that you do.")
