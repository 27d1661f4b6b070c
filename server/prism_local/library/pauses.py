"""Leaves a server alone for as long as it has asked, with HTTP 429 or `Retry-After`."""

import time
from collections.abc import Callable, Mapping
from datetime import datetime

from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.copies import host_of
from prism_local.inputs.fetching import BusyError, Download, TemporaryFetchError, download
from prism_local.library.store import Library
from prism_local.library.subscriptions import find_feed

MAX_PAUSE_S = 7 * 24 * 3600


class PausedError(TemporaryFetchError):
    """No request was sent."""


class UnwantedError(Exception):
    """The user has stopped the sync, or no longer follows the feed."""


class Fetcher:
    """Downloads one feed and its links, in one sync."""

    def __init__(self, library: Library, feed: str, is_wanted: Callable[[], bool]) -> None:
        self._library, self._db, self._feed, self._is_wanted = library, library.db, feed, is_wanted
        query = "SELECT place, until FROM pauses WHERE feed = ? AND until > ?"
        self._paused: dict[str, float] = dict(self._db.execute(query, [feed, time.time()]).fetchall())

    def check_wanted(self) -> None:
        if not (self._is_wanted() and find_feed(self._library, self._feed)):
            raise UnwantedError

    def feed(self, headers: Mapping[str, str], origin: str | None) -> Download:
        return self._download(self._feed, self._feed, headers, origin)

    def page(self, url: str, origin: str) -> Download:
        return self._download(host_of(url), url, {}, origin)

    def _download(self, place: str, url: str, headers: Mapping[str, str], origin: str | None) -> Download:
        self.check_wanted()
        if (until := self._paused.get(place)) is not None:
            when = f"until {datetime.fromtimestamp(until):%Y-%m-%d %H:%M}" if until > time.time() else "for now"
            raise PausedError(f"{place} has asked to be left alone {when}.")
        try:
            return download(url, MAX_MARKUP_BYTES, headers, origin)
        except BusyError as error:
            self._paused[place] = time.time() + min(error.wait_s, MAX_PAUSE_S)
            self._db.execute(
                "INSERT OR REPLACE INTO pauses SELECT url, ?, ? FROM feeds WHERE url = ?",
                [place, self._paused[place], self._feed],
            )
            raise
