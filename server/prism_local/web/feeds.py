"""The routes of the Feeds page. `docs/feeds.md` describes them."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from flask import Blueprint, request

from prism_local.inputs.opml import read_opml
from prism_local.library.expiry import count_old, drop_old
from prism_local.library.overview import exported_feeds, followed_feeds, starter_feeds
from prism_local.library.store import Library
from prism_local.library.subscriptions import list_feeds, subscribe_to_list, unfollow
from prism_local.userdata.feed_settings import MAX_KEEP_DAYS, Days, change_feed_settings, feed_settings
from prism_local.web.service import Service
from prism_local.web.submission import Flag, read_body
from prism_models.runtime.validation import fault


@dataclass
class _Upload:
    opml: Annotated[bytes, fault("`{}` must be the file's bytes, in base64.")]


@dataclass
class _Address:
    url: Annotated[str, fault("`{}` must be the address of a feed.")]


@dataclass
class _Background:
    on: Flag


@dataclass
class _Keeping:
    days: Annotated[Days | None, fault(f"`{{}}` must be a whole number from 1 to {MAX_KEEP_DAYS}, or null.")] = None
    dry_run: Flag = False


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("feeds", __name__, url_prefix="/feeds")
    syncer = service.syncer

    @blueprint.get("")
    def overview() -> dict[str, Any]:
        status = syncer.status()  # First, so that a run that has ended is never shown with the feeds from before it.
        with Library.open() as library:
            feeds = {"feeds": followed_feeds(library), "starter": starter_feeds(library)}
        return feeds | {"sync": status} | asdict(feed_settings())

    @blueprint.delete("")
    def remove() -> dict[str, Any]:
        url = read_body(request.get_data(), _Address).url
        with Library.open() as library:
            unfollow(library, url)
        return overview()

    @blueprint.post("/starter")
    def follow_starter() -> dict[str, Any]:
        embedder = service.current().embedder
        with Library.open(create=True) as library:
            syncer.sync(subscribe_to_list(library, [feed["url"] for feed in starter_feeds(library)]), embedder)
        return overview()

    @blueprint.post("/opml")
    def import_opml() -> dict[str, Any]:
        listed = read_opml(read_body(request.get_data(), _Upload).opml, "The file")
        with Library.open(create=True) as library:
            added = len(subscribe_to_list(library, listed.urls))
        return overview() | {"added": added, "known": len(listed.urls) - added, "problems": listed.problems}

    @blueprint.get("/opml")
    def export_opml() -> dict[str, Any]:
        with Library.open() as library:
            return {"opml": exported_feeds(library)}

    @blueprint.post("/sync")
    def sync() -> dict[str, Any]:
        embedder = service.current().embedder
        with Library.open() as library:
            syncer.sync([feed.url for feed in list_feeds(library) if not feed.gone], embedder)
        return overview()

    @blueprint.delete("/sync")
    def stop() -> dict[str, Any]:
        syncer.stop()
        return overview()

    @blueprint.put("/background")
    def set_background() -> dict[str, Any]:
        syncer.set_background(read_body(request.get_data(), _Background).on)
        if embedder := service.embedder():
            syncer.do_what_is_due(embedder)
        return overview()

    @blueprint.put("/keep")
    def set_keeping() -> dict[str, Any]:
        sent = read_body(request.get_data(), _Keeping)
        with Library.open() as library:
            if sent.dry_run:
                return {"dropped": count_old(library, sent.days) if sent.days else 0}
            change_feed_settings(keep_days=sent.days)
            dropped = drop_old(library)
        return overview() | {"dropped": dropped}

    return blueprint
