"""Remembers which of a feed's entries were taken, by hashes alone, and knows one again when it has changed.

No one field names an entry. Feeds reuse an id, give none, point every entry at one page, and change links and titles.
So an entry is one that was taken if more of its marks agree with that one's than differ.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

from prism_local.inputs.feeds import Entry, Marks
from prism_local.library.store import Library


class Taken:
    """What was taken from one feed, as seen from the `entries` that it has now."""

    def __init__(self, library: Library, feed: str, entries: Sequence[Entry]) -> None:
        self._db, self._feed = library.db, feed
        present = {entry.digest: entry for entry in entries}
        self._counts = Counter(mark for entry in present.values() for mark in entry.marks.items())
        self._addresses = Counter(entry.address_digest for entry in present.values())
        self._has_several = len(present) > 1
        self._digests: set[str] = set()
        self._absent: dict[str, Marks] = {}
        """Those that the feed no longer has as they were taken. Only these can have changed."""
        self._by_mark = defaultdict[tuple[str, str], list[str]](list)
        for digest, marks in self._db.execute("SELECT digest, marks FROM entries WHERE feed = ?", [feed]).fetchall():
            self._digests.add(digest)
            if marks and digest not in present:
                self._absent[digest] = json.loads(marks)
                for mark in self._absent[digest].items():
                    self._by_mark[mark].append(digest)

    def knows(self, entry: Entry) -> bool:
        """Also notes how the entry has changed."""
        if entry.digest in self._digests:
            return True
        if entry.address_digest in self._digests:
            return self._knows_by_address(entry)
        names = [mark for mark in entry.marks.items() if mark[0] in ("id", "link")] or list(entry.marks.items())
        candidates = [digest for mark in names for digest in self._by_mark[mark] if digest in self._absent]
        best = max(candidates, key=lambda digest: self._agreement(entry.marks, self._absent[digest]), default=None)
        if best is None or self._agreement(entry.marks, self._absent[best]) <= 0:
            return False
        del self._absent[best]
        self._rename(best, entry)
        return True

    def add(self, entry: Entry, article: int | None, stand_in: bool = False) -> None:
        self._digests.add(entry.digest)
        self._db.execute(  # Another process may have deleted the feed or the article meanwhile.
            """INSERT OR IGNORE INTO entries (feed, digest, marks, article, stand_in)
            SELECT url, ?, ?, (SELECT id FROM articles WHERE id = ?), ? FROM feeds WHERE url = ?""",
            [entry.digest, json.dumps(entry.marks), article, stand_in, self._feed],
        )

    def _agreement(self, now: Marks, then: Marks) -> int:
        """A mark that several of the feed's entries share proves nothing."""
        shared = now.keys() & then.keys()
        agreeing = {name for name in shared if now[name] == then[name] and self._counts[name, now[name]] == 1}
        # Where the other entries show that each has an id and a link of its own, those two outweigh all the rest.
        bonus = 2 * (self._has_several and {"id", "link"} <= agreeing) + ("text" in agreeing)
        return len(agreeing) + bonus - sum(now[name] != then[name] for name in shared)

    def _knows_by_address(self, entry: Entry) -> bool:
        """For a row of the first schema, which has no marks and may stand for any one of several entries."""
        if self._addresses[entry.address_digest] == 1:
            self._rename(entry.address_digest, entry)
            return True
        query = """SELECT article, title, synced_at FROM entries JOIN feeds ON feeds.url = feed
            LEFT JOIN articles ON id = article WHERE feed = ? AND entries.digest = ?"""
        for article, title, synced_at in self._db.execute(query, [self._feed, entry.address_digest]).fetchall():
            # If it was deleted, so is each entry that it may have been.
            if title == entry.title if article else (entry.date or "") <= (synced_at or "~"):
                self.add(entry, article)
                return True
        return False

    def finish(self) -> None:
        """Call it once every entry was looked at. A row with no marks must not stand for a later entry too."""
        for digest in self._addresses.keys() & self._digests:
            self._db.execute("DELETE FROM entries WHERE feed = ? AND digest = ?", [self._feed, digest])

    def _rename(self, digest: str, entry: Entry) -> None:
        self._digests ^= {digest, entry.digest}
        self._db.execute(
            "UPDATE OR IGNORE entries SET digest = ?, marks = ? WHERE feed = ? AND digest = ?",
            [entry.digest, json.dumps(entry.marks), self._feed, digest],
        )
