"""The commands that find articles in the library."""

import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from prism_local.analyzer import Analyzer
from prism_local.cli.library.shared import json_option, open_library
from prism_local.cli.listing import counted, describe
from prism_local.cli.options import model_options
from prism_local.library.articles import Source
from prism_local.library.diversify import DEFAULT_K, MAX_K


def _listing_options(command: Callable[..., None]) -> Callable[..., None]:
    source = click.option("--source", type=click.Choice(get_args(Source)), help="Only those that came this way.")
    limit = click.option(
        "-n", "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, metavar="N", help="How many."
    )
    return source(limit(json_option(command)))


@click.command("list")
@_listing_options
def list_articles(source: Source | None, limit: int, as_json: bool) -> None:
    """List articles, the newest first."""
    _print_matches("", source, limit, as_json)


@click.command()
@click.argument("words", nargs=-1, required=True)
@_listing_options
def search(words: tuple[str, ...], source: Source | None, limit: int, as_json: bool) -> None:
    """Find the articles that hold all of these words, the best match first."""
    _print_matches(" ".join(words), source, limit, as_json)


@click.command()
@click.argument("source", metavar="FILE|URL|-")
@click.option("-k", type=click.IntRange(1, MAX_K), default=DEFAULT_K, show_default=True, help="The most to show.")
@json_option
@model_options
def perspectives(source: str, k: int, as_json: bool, device: str, models: Path | None, pack: Path | None) -> None:
    """Show how articles in the library tell the same story. The given article is not stored."""
    from prism_local.inputs.sources import read_article
    from prism_local.library.index import VectorIndex
    from prism_local.library.perspectives import find_perspectives

    query, analyzer = read_article(source), Analyzer(device=device, models=models, pack=pack)
    with open_library() as stored:
        reply = find_perspectives(stored, VectorIndex(), analyzer, query, k)
    if as_json:
        click.echo(json.dumps(reply, indent=2))
    elif reply["perspectives"]:
        _print_articles(reply["perspectives"])
    else:
        size = counted(reply["library_size"])
        click.echo(f"No other article in the library ({size}) tells this story. `prism-local library add` adds more.")


def _print_matches(words: str, source: Source | None, limit: int, as_json: bool) -> None:
    with open_library() as stored:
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
