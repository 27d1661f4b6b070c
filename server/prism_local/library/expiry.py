"""Drops old feed articles, if the user has chosen so. What they saved, read or added themselves stays."""

from prism_local.library.database import deleting
from prism_local.library.store import Library
from prism_local.userdata.feed_settings import feed_settings

# By whole days, so that the file is rewritten at most once a day.
_OLD = "articles WHERE source = 'feed' AND read_at IS NULL AND date(added_at) < date('now', -? || ' days')"


def count_old(library: Library, days: int) -> int:
    """Those that were fetched more than `days` ago."""
    return library.db.execute(f"SELECT count(*) FROM {_OLD}", [days]).fetchall()[0][0]


def drop_old(library: Library) -> int:
    """Their entries stay known, so the next sync does not bring them back."""
    days = feed_settings().keep_days
    if days is None or not count_old(library, days):
        return 0
    with deleting(library.db, library.folder):
        return library.db.execute(f"DELETE FROM {_OLD}", [days]).rowcount
