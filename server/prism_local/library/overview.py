"""Describes feeds for the user: whose each is, and how its syncing goes."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from prism_local.inputs.copies import address_key
from prism_local.inputs.opml import write_opml
from prism_local.inputs.outlets import outlet_name, rate
from prism_local.library import starter
from prism_local.library.domains import list_domains
from prism_local.library.store import Library
from prism_local.library.subscriptions import list_feeds


def followed_feeds(library: Library) -> list[dict[str, Any]]:
    """A feed that answers, and has long had nothing new, shows by its `latest`."""
    query = "SELECT feed, count(DISTINCT id), max(date) FROM entries JOIN articles ON id = article GROUP BY feed"
    stored = {url: {"articles": count, "latest": date} for url, count, date in library.db.execute(query).fetchall()}
    own = list_domains(library)
    return [
        _outlet(feed.url, own, feed.lean)
        | {"synced_at": feed.synced_at, "tried_at": feed.tried_at, "problem": feed.problem, "gone": bool(feed.gone)}
        | stored.get(feed.url, {"articles": 0, "latest": None})
        for feed in list_feeds(library)
    ]


def starter_feeds(library: Library) -> list[dict[str, Any]]:
    """Those that the user does not follow yet, each with the `host` that following it would contact."""
    own, followed = list_domains(library), {address_key(feed.url) for feed in list_feeds(library)}
    urls = [url for url in starter.STARTER_FEEDS if address_key(url) not in followed]
    return [_outlet(url, own) | {"host": urlsplit(url).hostname} for url in urls]


def exported_feeds(library: Library) -> str:
    """As OPML, without those that are gone."""
    return write_opml((outlet_name(feed.url) or feed.url, feed.url) for feed in list_feeds(library) if not feed.gone)


def _outlet(url: str, own: Mapping[str, float], label: float | None = None) -> dict[str, Any]:
    rating = rate(url, None, own, label)
    return {"url": url, "outlet": outlet_name(url), "rating": rating.shown() if rating else None}
