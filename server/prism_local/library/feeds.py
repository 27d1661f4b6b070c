"""Takes the entries of feeds. Each is taken once, so an article that the user deleted does not come back."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from prism_local.errors import InputError
from prism_local.inputs.articles import NewArticle, storable
from prism_local.inputs.copies import address_key
from prism_local.inputs.feeds import Entry, read_entries
from prism_local.inputs.fetching import PAGE_ADVICE, Download, GoneError, PrivateAddressError, TemporaryFetchError
from prism_local.inputs.sources import NotArticleError, downloaded_article
from prism_local.library.database import deleting
from prism_local.library.entries import Taken
from prism_local.library.importing import Importer
from prism_local.library.pauses import Fetcher, PausedError, UnwantedError
from prism_local.library.store import Added, now
from prism_local.library.subscriptions import Feed, find_feed, move, note_attempt, subscribe

WHOLE_CHARS = 1500
"""An entry with less text than this is taken for a summary, and its link is fetched."""
FEED_TIME_S = 300
"""What one feed's links may take in one sync. The next sync goes on from there."""
RETRY_DAYS = 3
"""How long a page that did not answer is tried again, while the feed's summary stands in for it."""

_ACCEPT = "application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.1"


def follow(importer: Importer, url: str, lean: float | None, page: Download, origin: str | None = None) -> None:
    """Takes the entries of a feed just downloaded, and keeps it for `sync`. `origin` is as for `download`."""
    entries = read_entries(page)
    feed = _at_its_address(importer, subscribe(importer.library, url, None, origin), page)
    feed = subscribe(importer.library, feed.url, lean, feed.origin)
    note_attempt(importer.library, feed.url)
    with suppress(UnwantedError):
        _take(importer, Fetcher(importer.library, feed.url, lambda: True), feed, page, entries)
        importer.warn(f"Following {feed.url}. `prism-local library sync` fetches its new entries.")


def sync(importer: Importer, feed: Feed, is_wanted: Callable[[], bool] = lambda: True) -> None:
    """Keeps a failure as the feed's `problem`, and raises it. `is_wanted` is asked before each request."""
    if feed.gone or not is_wanted():
        return
    note_attempt(importer.library, feed.url)  # First, so that a library that cannot be written makes no request.
    try:
        with suppress(UnwantedError):
            _sync(importer, feed, is_wanted)
    except InputError as error:
        note_attempt(importer.library, feed.url, problem := _problem(feed, error))
        if isinstance(error, PausedError):
            return importer.warn(problem)
        if isinstance(error, GoneError):
            importer.library.db.execute("UPDATE feeds SET gone = 1 WHERE url = ?", [feed.url])
        raise InputError(problem) from error


def _sync(importer: Importer, feed: Feed, is_wanted: Callable[[], bool]) -> None:
    library = importer.library
    headers = {"Accept": _ACCEPT, "If-None-Match": feed.etag, "If-Modified-Since": feed.modified}
    given = {name: value for name, value in headers.items() if value}
    page = Fetcher(library, feed.url, is_wanted).feed(given, feed.origin)
    entries = None if page.status == 304 else read_entries(page)  # A feed must not move to a page that is none.
    feed = _at_its_address(importer, feed, page)
    fetcher = Fetcher(library, feed.url, is_wanted)
    _complete_stand_ins(importer, fetcher, feed, page.origin)
    if entries is None:
        library.db.execute("UPDATE feeds SET synced_at = ? WHERE url = ?", [now(), feed.url])
    else:
        _take(importer, fetcher, feed, page, entries)


def _problem(feed: Feed, error: InputError) -> str:
    """It names the feed, also where a redirect led elsewhere."""
    cause = str(error).removesuffix(PAGE_ADVICE).rstrip()
    match error:
        case GoneError():
            cause = f"{feed.url} is gone for good (HTTP 410)."
            advice = "It is no longer synced, and its articles stay. Add it again if it returns."
        case PrivateAddressError():
            advice = "If that is a server of your own, give its address to `prism-local library add`."
        case TemporaryFetchError():
            advice = "It will be tried again."
        case _:
            advice = "The feed may be dead: look for a new address on its site, or stop following it."
    return storable(f"{cause} {advice}" if feed.url in cause else f"{feed.url}: {cause} {advice}")


def _at_its_address(importer: Importer, feed: Feed, page: Download) -> Feed:
    if page.moved_to in (None, feed.url):
        return feed
    importer.warn(f"{feed.url} has moved to {page.moved_to}.")
    return move(importer.library, feed, page.moved_to or "", page.origin)


def _take(importer: Importer, fetcher: Fetcher, feed: Feed, page: Download, entries: list[Entry]) -> None:
    taken, deadline, finished = Taken(importer.library, feed.url, entries), time.monotonic() + FEED_TIME_S, True
    pages = Counter(address_key(link) for link in {entry.digest: entry.link for entry in entries}.values())
    for entry in entries:
        if taken.knows(entry):
            importer.known += 1
            continue
        if time.monotonic() > deadline:
            importer.warn(f"{feed.url} is slow. Run `prism-local library sync` for the rest of its entries.")
            return
        try:
            # A page that several entries share, such as a live blog, is the text of none of them.
            is_whole = len(entry.text) >= WHOLE_CHARS or (entry.text and pages[address_key(entry.link)] > 1)
            article, stand_in = (
                (entry.article(), False) if is_whole else _fullest(importer, fetcher, entry, page.origin)
            )
            id, added = _add(importer, fetcher, feed, replace(article, lean=feed.lean, date=entry.date))
            taken.add(entry, id, stand_in and added)
        except InputError as error:
            importer.skip(f"{feed.url}, entry {entry.title[:60]!r}: {error}")
            if isinstance(error, TemporaryFetchError):
                finished = False
            else:
                taken.add(entry, None)
    taken.finish()
    # With the validators of a feed that is not finished, the next sync would be told that nothing is new.
    validators = [page.headers.get(name) if finished else None for name in ("ETag", "Last-Modified")]
    query = "UPDATE feeds SET etag = ?, modified = ?, synced_at = ? WHERE url = ?"
    importer.library.db.execute(query, [*validators, now(), feed.url])


def _add(importer: Importer, fetcher: Fetcher, feed: Feed, article: NewArticle, revise: bool = False) -> Added:
    """Nothing that was on its way may outlast "delete everything"."""
    fetcher.check_wanted()
    [result] = importer.add([article], "feed", revise)
    if result.added and not find_feed(importer.library, feed.url):
        with deleting(importer.library.db, importer.library.folder):
            importer.added -= importer.library.db.execute("DELETE FROM articles WHERE id = ?", [result.id]).rowcount
        raise UnwantedError
    return result


def _fullest(importer: Importer, fetcher: Fetcher, entry: Entry, origin: str) -> tuple[NewArticle, bool]:
    """The fullest text to be had, and whether the page may give a fuller one later."""
    try:
        if entry.link and len((article := _linked(fetcher, entry.link, origin)).text) >= len(entry.text):
            return replace(article, title=entry.title or article.title), False
    except InputError as error:
        if not entry.text:
            raise
        importer.warn(f"{entry.title[:60]!r} was not fetched, so it has only the feed's own text. {error}")
        return entry.article(), isinstance(error, TemporaryFetchError)
    if not entry.text:
        raise InputError("It has no text, and no link to a web page.")
    return entry.article(), False


def _complete_stand_ins(importer: Importer, fetcher: Fetcher, feed: Feed, origin: str) -> None:
    library, deadline = importer.library, time.monotonic() + FEED_TIME_S
    query = """SELECT id FROM entries JOIN articles ON id = article
        WHERE feed = ? AND stand_in AND source = 'feed' AND julianday() - julianday(added_at) < ?"""
    replaced: list[int] = []
    with suppress(UnwantedError):
        for summary in library.get([id for (id,) in library.db.execute(query, [feed.url, RETRY_DAYS]).fetchall()]):
            if time.monotonic() > deadline:
                break
            try:
                whole = _linked(fetcher, summary.url or "", origin)
            except TemporaryFetchError:
                continue
            except InputError:
                whole = None
            id = summary.id
            if whole and len(whole.text) > len(summary.text):
                whole = replace(whole, title=summary.title, lean=feed.lean, date=summary.date)
                id, _ = _add(importer, fetcher, feed, whole, revise=True)
            library.db.execute("UPDATE entries SET article = ?, stand_in = 0 WHERE article = ?", [id, summary.id])
            replaced += {summary.id} - {id}
    with deleting(library.db, library.folder):
        for id in replaced:
            library.db.execute("DELETE FROM articles WHERE id = ? AND source = 'feed'", [id])


def _linked(fetcher: Fetcher, url: str, origin: str) -> NewArticle:
    try:
        return downloaded_article(url, fetcher.page(url, origin), strict=True)
    except NotArticleError as error:
        raise InputError(f"{url} shows no article, and may ask for consent or a subscription.") from error
