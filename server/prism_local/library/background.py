"""Syncs feeds beside a running server: those that the user asks for, and all of them hourly if they have chosen so."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

from prism_local.errors import InputError, PrismError
from prism_local.library.expiry import drop_old
from prism_local.library.index import VectorIndex, build_graph, has_hnswlib, wants_graph
from prism_local.library.placing import placing
from prism_local.library.store import Library
from prism_local.library.subscriptions import Feed, find_feed, list_feeds
from prism_local.userdata.feed_settings import change_feed_settings, feed_settings
from prism_models.runtime.embedder import Embedder

INTERVAL = timedelta(hours=1)
CHECK_S = 60
"""How soon a server notices a setting that a command has changed."""

_log = logging.getLogger(__name__)


class Syncer:
    """One feed at a time, on a thread of its own. It logs no address and no title. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, bool] = {}
        """By address, in order: whether the user asked for it, and not only the clock. The first is being synced."""
        self._running = False
        self._added = 0
        self._problem: str | None = None
        self._logged: str | None = None
        self._stopped_at: datetime | None = None
        self._dropped: tuple[date, int | None] | None = None
        self._closed = threading.Event()

    def status(self) -> dict[str, Any]:
        """`added` counts the articles of the run in progress, or else of the last."""
        with self._lock:
            state = {"running": self._running, "waiting": list(self._waiting)}
            return state | {"added": self._added, "problem": self._problem}

    def sync(self, urls: Iterable[str], embedder: Embedder, asked: bool = True) -> None:
        """Returns at once."""
        with self._lock:
            self._waiting |= {url: asked or self._waiting.get(url, False) for url in urls}
            if self._waiting and not self._running:
                self._running, self._added, self._problem = True, 0, None
                threading.Thread(target=self._run, args=[embedder], daemon=True).start()

    def stop(self) -> None:
        """No request follows the one in flight, until the user asks again or an hour has passed."""
        with self._lock:
            self._stopped_at = datetime.now(UTC)
            self._waiting.clear()

    def set_background(self, on: bool) -> None:
        change_feed_settings(background=on)
        self._stopped_at = None

    def do_what_is_due(self, embedder: Embedder) -> None:
        with self._reporting():
            settings = feed_settings()
            if settings.keep_days and self._dropped != (today := (datetime.now(UTC).date(), settings.keep_days)):
                self._dropped = today
                with Library.open() as library:
                    if drop_old(library):
                        library.refresh_vectors(embedder)
                _index(library)
            if settings.background and _is_past(self._stopped_at):
                with Library.open() as library:
                    self.sync([feed.url for feed in list_feeds(library) if _is_due(feed)], embedder, asked=False)

    @contextmanager
    def keeping_up(self, current: Callable[[], Embedder | None]) -> Iterator[None]:
        """Does what is due, for as long as the block lasts. `current` gives None while the models load anew."""

        def watch() -> None:
            while not self._closed.is_set():
                if embedder := current():
                    self.do_what_is_due(embedder)
                self._closed.wait(CHECK_S)

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            self._closed.set()
            self.stop()

    def _run(self, embedder: Embedder) -> None:
        while url := self._next():
            with self._reporting():
                self._sync_one(url, embedder)
            with self._lock:
                self._waiting.pop(url, None)

    def _next(self) -> str | None:
        with self._lock:
            self._running = bool(self._waiting)
            return next(iter(self._waiting), None)

    def _sync_one(self, url: str, embedder: Embedder) -> None:
        from prism_local.library.feeds import sync  # Slow to load, and most servers never fetch.
        from prism_local.library.importing import Importer

        def is_wanted() -> bool:
            asked = self._waiting.get(url)
            return asked is not None and (asked or feed_settings().background)

        with Library.open() as library:
            if not (feed := find_feed(library, url)):
                return
            importer = Importer(library, embedder, warn=lambda message: None)
            with suppress(InputError):  # It is kept as the feed's `problem`.
                sync(importer, feed, is_wanted)
            with self._lock:
                self._added += importer.added
            if importer.added:
                _index(library)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Whatever goes wrong, the next feed and the next hour get their turn."""
        try:
            yield
        except (PrismError, OSError) as error:  # These name a file of the user's data folder.
            if self._logged != str(error):
                _log.warning("Feeds: %s", error)
            self._problem = self._logged = str(error)
        except Exception as error:
            if not self._closed.is_set():
                lines = "".join(traceback.format_tb(error.__traceback__))
                _log.error("Feeds: %s (message withheld) at\n%s", type(error).__name__, lines)
            self._problem = "A feed could not be synced. Please report what the server printed."


def _is_due(feed: Feed) -> bool:
    return not feed.gone and _is_past(datetime.fromisoformat(feed.tried_at) if feed.tried_at else None)


def _is_past(last: datetime | None) -> bool:
    """Whether the interval is. A time far in the future means that the clock was put back."""
    return last is None or abs(datetime.now(UTC) - last) >= INTERVAL


def _index(library: Library) -> None:
    sum(placing(library, VectorIndex()))
    if has_hnswlib() and wants_graph(library):
        build_graph(library)
