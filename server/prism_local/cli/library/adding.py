"""The commands that fill the library."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prism_local.cli.library.shared import load_embedder, open_library, place_articles, warn
from prism_local.cli.listing import counted
from prism_local.cli.options import column_options, scale_option
from prism_local.errors import InputError
from prism_local.inputs.lean import LeanColumn, lean_name
from prism_local.inputs.tables import Columns

if TYPE_CHECKING:
    from prism_local.library.importing import Importer


@click.command()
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
    from prism_local.inputs.opml import is_opml
    from prism_local.inputs.sources import read_article
    from prism_local.library.addresses import add_address
    from prism_local.library.importing import holds_one_article
    from prism_local.library.restoring import is_export, restore
    from prism_local.library.subscriptions import subscribe_to_file

    label = LeanColumn.judge([lean], lean_scale).read(lean)

    def add_one(importer: "Importer", name: str) -> None:
        if name.lower().startswith(("http://", "https://")):
            add_address(importer, name, label)
        elif is_opml(Path(name)):
            if label is not None:
                raise InputError(f"{name} is a list of feeds, which takes no --lean. Give each feed its own.")
            warn(subscribe_to_file(importer.library, Path(name), warn))
        elif columns == Columns() and is_export(Path(name)):
            restore(importer, Path(name), not ignore_leans, label)
        elif name == "-" or holds_one_article(Path(name), columns):
            importer.add([replace(read_article(name), lean=label)], "import")
        else:
            leans = None if ignore_leans else importer.judge_leans(Path(name), columns, lean_scale)
            importer.add_table(Path(name), columns, leans, label)

    import_each(sources, add_one)


@click.command()
@click.argument("table", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@scale_option
@column_options("lean")
def domains(table: Path | None, lean_scale: str | None, columns: Columns) -> None:
    """Show or replace your table of domains, whose `domain` and `lean` columns label articles by their address."""
    from prism_local.library.domains import list_domains, read_domains, store_domains

    given = read_domains(table, columns, lean_scale) if table else None
    with open_library(create=given is not None) as stored:
        if given is not None:
            store_domains(stored, given)
        lines = [f"{domain}: {lean_name(lean)}" for domain, lean in list_domains(stored).items()]
    click.echo("\n".join(lines) or "You have no table of domains.")


def import_each(sources: Sequence[Any], take: Callable[["Importer", Any], None]) -> None:
    """One source that fails stops no other, and what was stored is reported whatever happens."""
    from prism_local.library.importing import Importer
    from prism_local.library.index import build_graph, has_hnswlib, wants_graph

    failed, embedder = False, load_embedder()
    with open_library(create=True) as stored:
        importer = Importer(stored, embedder, warn)
        try:
            for source in sources:
                try:
                    take(importer, source)
                except (InputError, PermissionError) as error:  # On Windows, a table may be locked by its editor.
                    warn(f"Error: {error}")
                    failed = True
        finally:
            click.echo(
                f"Added {counted(importer.added)}; {importer.known:,} already there, {importer.skipped:,} skipped."
            )
        stored.refresh_vectors(embedder)
        place_articles(stored)
        if wants_graph(stored):
            if has_hnswlib():
                warn("Updating the vector index...")
                build_graph(stored)
            else:
                warn('A library this large is searched faster with hnswlib: `pip install ".[index]"` in the checkout.')
    if failed or (importer.skipped and not importer.added + importer.known):
        sys.exit(1)
