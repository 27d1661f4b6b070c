"""The commands that choose, sync and look after feeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prism_local.cli.library.adding import import_each
from prism_local.cli.library.shared import open_library, warn
from prism_local.cli.listing import counted
from prism_local.cli.terminal import printable
from prism_local.userdata.feed_settings import MAX_KEEP_DAYS, change_feed_settings, feed_settings

if TYPE_CHECKING:
    from prism_local.library.subscriptions import Feed

_NO_FEED = "You follow no feed. Run `prism-local library feeds starter`, or add one with `prism-local library add URL`."
_yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")


@click.command()
def sync() -> None:
    """Fetch the new entries of the feeds that you follow."""
    from prism_local.library.subscriptions import list_feeds

    _drop_old()
    with open_library() as stored:
        followed = list_feeds(stored)
    if followed:
        _sync(followed)
    else:
        click.echo(_NO_FEED)


@click.group(invoke_without_command=True)
@click.option("--remove", metavar="URL", help="Stop following this one. Its articles stay.")
@click.pass_context
def feeds(context: click.Context, remove: str | None) -> None:
    """List the feeds that you follow, or choose them."""
    from prism_local.library.overview import followed_feeds
    from prism_local.library.subscriptions import unfollow

    if context.invoked_subcommand:
        if remove:
            raise click.UsageError("Give --remove or a command, and not both.")
        return
    with open_library() as stored:
        if remove:
            unfollow(stored, remove)
        lines = [printable(_line(feed)) for feed in followed_feeds(stored)]
    click.echo("\n".join(lines) or _NO_FEED)


@feeds.command()
@_yes_option
def starter(yes: bool) -> None:
    """Follow and fetch a balanced set of US news feeds. It first lists the sites that it will contact."""
    from prism_local.library.overview import starter_feeds
    from prism_local.library.subscriptions import list_feeds, subscribe_to_list

    with open_library() as stored:
        offered = starter_feeds(stored)
    if not offered:
        return click.echo("You follow the starter set already. `prism-local library sync` fetches its new entries.")
    click.echo("These sites will be contacted, and then the pages that their feeds link. They see your IP address.")
    for feed in offered:
        click.echo(f"  {feed['host']:28} {feed['outlet']}: {feed['rating']['label'] if feed['rating'] else 'unrated'}")
    if not yes:
        click.confirm(f"Follow and fetch {counted(len(offered), 'feed')}?", abort=True)
    with open_library(create=True) as stored:
        added = subscribe_to_list(stored, [feed["url"] for feed in offered])
        followed = [feed for feed in list_feeds(stored) if feed.url in added]
    _sync(followed)


@feeds.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_opml(file: Path) -> None:
    """Follow the feeds in a feed reader's OPML file. Nothing is fetched until they are synced."""
    from prism_local.library.subscriptions import subscribe_to_file

    with open_library(create=True) as stored:
        click.echo(subscribe_to_file(stored, file, warn))


@feeds.command("export")
@click.option("-o", "--out", type=click.Path(dir_okay=False, path_type=Path), help="A new file.  [default: print]")
def export_opml(out: Path | None) -> None:
    """Write the feeds that you follow as OPML, for another feed reader."""
    from prism_local.library.exporting import write_new
    from prism_local.library.overview import exported_feeds

    with open_library() as stored:
        opml = exported_feeds(stored)
    if out is None:
        return click.echo(opml, nl=False)
    write_new(out, [opml])
    click.echo(printable(f"Wrote {out}."))


@feeds.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
def background(state: str | None) -> None:
    """Show or set whether a running server syncs your feeds every hour."""
    if state:
        change_feed_settings(background=state == "on")
    if feed_settings().background:
        click.echo("Background sync is on. While `prism-local serve` runs, it contacts your feeds' sites every hour.")
    else:
        click.echo("Background sync is off. Feeds are fetched only when you ask.")


def _days(context: click.Context, option: click.Parameter, given: str | None) -> int | None:
    """0 stands for "forever"."""
    if given is None or given == "forever":
        return None if given is None else 0
    if not (given.isdecimal() and 1 <= float(given) <= MAX_KEEP_DAYS):
        raise click.BadParameter(f"Give a number of days from 1 to {MAX_KEEP_DAYS}, or forever.")
    return int(given)


@feeds.command()
@click.argument("days", required=False, metavar="[DAYS|forever]", callback=_days)
@_yes_option
def keep(days: int | None, yes: bool) -> None:
    """Show or set how long feeds' articles are kept. Those that you saved, read or added always stay."""
    from prism_local.library.expiry import count_old

    if days and not yes:
        with open_library() as stored:
            old = count_old(stored, days)
        if old:
            click.confirm(f"This deletes {counted(old)} now, for good. Go on?", abort=True)
    if days is not None:
        change_feed_settings(keep_days=days or None)
        _drop_old()
    if kept := feed_settings().keep_days:
        click.echo(f"Feeds' articles are kept for {counted(kept, 'day')}. Those that you saved, read or added stay.")
    else:
        click.echo("Feeds' articles are kept until you delete them.")


def _sync(followed: Sequence["Feed"]) -> None:
    from prism_local.library import feeds

    import_each(followed, feeds.sync)


def _drop_old() -> None:
    from prism_local.library.expiry import drop_old

    with open_library() as stored:
        if dropped := drop_old(stored):
            click.echo(f"Dropped {counted(dropped, 'old article')}.")


def _line(feed: Mapping[str, Any]) -> str:
    if feed["synced_at"]:
        state = f"{'gone, last ' * feed['gone']}synced {feed['synced_at']}"
    else:
        state = "gone" if feed["gone"] else "synced in part" if feed["articles"] else "never synced"
    rating = feed["rating"]
    parts = [
        f"{feed['url']} ({rating['lean_name'] if rating else 'unrated'}, {state})",
        rating and f"Lean: {rating['credit']}.",
        counted(feed["articles"]) + (f", the latest of {feed['latest']}." if feed["latest"] else "."),
        feed["problem"] and f"Failed: {feed['problem']}",
    ]
    return " ".join(filter(None, parts))
