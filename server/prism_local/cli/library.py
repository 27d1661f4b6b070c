"""The `prism-local library` commands. Each imports what is heavy only when it runs."""

import json
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
from tqdm import tqdm

from prism_local.analyzer import Analyzer
from prism_local.cli.listing import counted, describe
from prism_local.cli.options import column_options, model_options, scale_option
from prism_local.cli.terminal import printable
from prism_local.errors import InputError, needs_extra
from prism_local.inputs.lean import LeanColumn, lean_name
from prism_local.inputs.tables import Columns
from prism_local.library.articles import Source
from prism_local.library.diversify import DEFAULT_K, MAX_K
from prism_local.userdata.history import history_is_on, set_history
from prism_local.userdata.packs import own_packs
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.store import model_folder

if TYPE_CHECKING:
    from prism_local.library.importing import Importer
    from prism_local.library.store import Library

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def library() -> None:
    """Keep articles, and find other perspectives on a story among them."""


@library.command()
@click.argument("sources", nargs=-1, required=True, metavar="FILE|FOLDER|URL|-...")
@click.option(
    "--lean", metavar="LEAN", help="For articles that have none, such as a feed's: left, lean left, center..."
)
@scale_option
@click.option("--ignore-leans", is_flag=True, help="Read no leans from a table, whatever its columns.")
@column_options("text", "html", "title", "url", "lean", "date", "outlet")
def add(
    sources: tuple[str, ...], lean: str | None, lean_scale: str | None, ignore_leans: bool, columns: Columns
) -> None:
    """Add tables, folders, text, HTML or Word files, Nexis exports, web pages or feeds. Adding twice adds once."""
    from prism_local.inputs.sources import read_article
    from prism_local.library.addresses import add_address
    from prism_local.library.importing import holds_one_article
    from prism_local.library.restoring import is_export, restore

    label = LeanColumn.judge([lean], lean_scale).read(lean)

    def add_one(importer: "Importer", name: str) -> None:
        if name.lower().startswith(("http://", "https://")):
            add_address(importer, name, label)
        elif columns == Columns() and is_export(Path(name)):
            restore(importer, Path(name), not ignore_leans, label)
        elif name == "-" or holds_one_article(Path(name), columns):
            importer.add([replace(read_article(name), lean=label)], "import")
        else:
            leans = None if ignore_leans else importer.judge_leans(Path(name), columns, lean_scale)
            importer.add_table(Path(name), columns, leans, label)

    _import_each(sources, add_one)


@library.command()
def sync() -> None:
    """Fetch the new entries of the feeds that you follow."""
    from prism_local.library import feeds
    from prism_local.library.subscriptions import list_feeds

    with _open() as stored:
        followed = list_feeds(stored)
    if followed:
        _import_each(followed, feeds.sync)
    else:
        click.echo("You follow no feed. Add one with `prism-local library add URL`.")


@library.command()
@click.option("--remove", metavar="URL", help="Stop following this one. Its articles stay.")
def feeds(remove: str | None) -> None:
    """List the feeds that you follow."""
    from prism_local.library.subscriptions import list_feeds, unfollow

    with _open() as stored:
        if remove:
            unfollow(stored, remove)
        lines = [
            f"{feed.url} ({lean_name(feed.lean)}, {'gone, last ' * feed.gone}synced {feed.synced_at or 'in part'})"
            for feed in list_feeds(stored)
        ]
    click.echo("\n".join(map(printable, lines)) or "You follow no feed.")


@library.command()
@click.argument("table", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@scale_option
@column_options("lean")
def domains(table: Path | None, lean_scale: str | None, columns: Columns) -> None:
    """Show or replace your table of domains, whose `domain` and `lean` columns label articles by their address."""
    from prism_local.library.domains import list_domains, read_domains, store_domains

    given = read_domains(table, columns, lean_scale) if table else None
    with _open(create=given is not None) as stored:
        if given is not None:
            store_domains(stored, given)
        lines = [f"{domain}: {lean_name(lean)}" for domain, lean in list_domains(stored).items()]
    click.echo("\n".join(lines) or "You have no table of domains.")


def _listing_options(command: Callable[..., None]) -> Callable[..., None]:
    source = click.option("--source", type=click.Choice(get_args(Source)), help="Only those that came this way.")
    limit = click.option(
        "-n", "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, metavar="N", help="How many."
    )
    return source(limit(_json_option(command)))


@library.command("list")
@_listing_options
def list_articles(source: Source | None, limit: int, as_json: bool) -> None:
    """List articles, the newest first."""
    _print_matches("", source, limit, as_json)


@library.command()
@click.argument("words", nargs=-1, required=True)
@_listing_options
def search(words: tuple[str, ...], source: Source | None, limit: int, as_json: bool) -> None:
    """Find the articles that hold all of these words, the best match first."""
    _print_matches(" ".join(words), source, limit, as_json)


@library.command()
@click.argument("source", metavar="FILE|URL|-")
@click.option("-k", type=click.IntRange(1, MAX_K), default=DEFAULT_K, show_default=True, help="The most to show.")
@_json_option
@model_options
def perspectives(source: str, k: int, as_json: bool, device: str, models: Path | None, pack: Path | None) -> None:
    """Show how articles in the library tell the same story. The given article is not stored."""
    from prism_local.inputs.sources import read_article
    from prism_local.library.index import VectorIndex
    from prism_local.library.perspectives import find_perspectives

    query, analyzer = read_article(source), Analyzer(device=device, models=models, pack=pack)
    with _open() as stored:
        reply = find_perspectives(stored, VectorIndex(), analyzer, query, k)
    if as_json:
        click.echo(json.dumps(reply, indent=2))
    elif reply["perspectives"]:
        _print_articles(reply["perspectives"])
    else:
        size = counted(reply["library_size"])
        click.echo(f"No other article in the library ({size}) tells this story. `prism-local library add` adds more.")


@library.command()
@click.option("-o", "--out", type=click.Path(dir_okay=False, path_type=Path), help="A new file.  [default: print]")
def export(out: Path | None) -> None:
    """Write the articles, feeds and domains as JSON Lines, from which `library add` restores them."""
    from prism_local.library.exporting import export_lines, write_export

    with _open() as stored:
        lines = export_lines(stored)
        if out is None:
            sys.stdout.writelines(lines)
            return
        write_export(out, lines)
        click.echo(printable(f"Wrote {counted(stored.count())} to {out}."))


@library.command()
@click.argument("ids", nargs=-1, type=int)
@click.option("--history", "only_history", is_flag=True, help="The reading history. Saved and added articles stay.")
@click.option("--all", "everything", is_flag=True, help="All that you have read: articles, feeds, corrections.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def delete(ids: tuple[int, ...], only_history: bool, everything: bool, yes: bool) -> None:
    """Delete articles by id, leaving no trace of their text in the library's files."""
    if bool(ids) + only_history + everything != 1:
        raise click.UsageError("Give ids, or --history, or --all.")
    if everything:
        return _forget(ask=not yes)
    with _open() as stored:
        click.echo(f"Deleted {counted(stored.delete_history() if only_history else stored.delete(ids))}.")


@library.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
def history(state: str | None) -> None:
    """Show or set whether each article that the extension analyses is stored."""
    if state:
        set_history(state == "on")
    if history_is_on():
        click.echo("Reading history is on. Each article that the extension analyses is stored in the library.")
    else:
        click.echo("Reading history is off. `prism-local library delete --history` deletes any that was stored.")


@library.command()
def reindex() -> None:
    """Build the vector index afresh from the database. Only a large library needs one."""
    from prism_local.library.index import build_graph

    with _open() as stored, needs_extra("index", "The vector index"):
        build_graph(stored, afresh=True)
        click.echo(f"Indexed {counted(stored.count())}.")


def _open(create: bool = False) -> AbstractContextManager["Library"]:
    from prism_local.library.store import Library

    return Library.open(create)


def _forget(ask: bool) -> None:
    from prism_local.library.forgetting import forget_everything

    if ask:
        click.confirm("Delete every article, feed and correction, and your table of domains?", abort=True)
    articles, corrections = forget_everything()
    click.echo(f"Deleted {counted(articles)} and {counted(corrections, 'correction')}.")
    if own := [str(path) for path in own_packs().values()]:
        _warn(f"Your topic packs stay. One that you mined shows what you read about: {', '.join(own)}")


def _load_embedder() -> Embedder:
    return Embedder(model_folder("embedder"))


def _import_each(sources: Sequence[Any], take: Callable[["Importer", Any], None]) -> None:
    """One source that fails stops no other, and what was stored is reported whatever happens."""
    from prism_local.library.importing import Importer
    from prism_local.library.index import build_graph, has_hnswlib, wants_graph

    failed, embedder = False, _load_embedder()
    with _open(create=True) as stored:
        importer = Importer(stored, embedder, _warn)
        try:
            for source in sources:
                try:
                    take(importer, source)
                except (InputError, PermissionError) as error:  # On Windows, a table may be locked by its editor.
                    _warn(f"Error: {error}")
                    failed = True
        finally:
            click.echo(
                f"Added {counted(importer.added)}; {importer.known:,} already there, {importer.skipped:,} skipped."
            )
        if wants_graph(stored):
            if has_hnswlib():
                _warn("Updating the vector index...")
                build_graph(stored)
            else:
                _warn('A library this large is searched faster with hnswlib: `pip install ".[index]"` in the checkout.')
    if failed or (importer.skipped and not importer.added + importer.known):
        sys.exit(1)


def _warn(message: str) -> None:
    tqdm.write(printable(message), sys.stderr)


def _print_matches(words: str, source: Source | None, limit: int, as_json: bool) -> None:
    with _open() as stored:
        reply = stored.listing(words, source, limit)
    if as_json:
        click.echo(json.dumps(reply, indent=2))
        return
    _print_articles(reply["articles"])
    click.echo(
        f"{len(reply['articles']):,} of {reply['total']:,} shown. The library has {counted(reply['library_size'])}."
    )


def _print_articles(articles: Sequence[Mapping[str, Any]]) -> None:
    for article in articles:
        click.echo(describe(article, shutil.get_terminal_size().columns) + "\n")
