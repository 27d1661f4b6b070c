"""The commands that find articles in the library."""

import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from prism_local.analyzer import Analyzer
from prism_local.cli.library.shared import json_option, open_library, place_articles
from prism_local.cli.listing import counted, describe, describe_story, report_line
from prism_local.cli.options import model_options
from prism_local.errors import InputError
from prism_local.library.articles import Source
from prism_local.library.diversify import DEFAULT_K, MAX_K

_COUNT = click.IntRange(1, 10**9)


def _listing_options(command: Callable[..., None]) -> Callable[..., None]:
    source = click.option("--source", type=click.Choice(get_args(Source)), help="Only those that came this way.")
    limit = click.option("-n", "--limit", type=_COUNT, default=20, show_default=True, metavar="N", help="How many.")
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
@click.option("--one-sided", is_flag=True, help="Only those that outlets of one side alone covered.")
@click.option(
    "--at-least", type=_COUNT, metavar="N", help="Only those with so many articles.  [default: 2, or with --json 1]"
)
@click.option("-n", "--limit", type=_COUNT, metavar="N", help="How many.  [default: 20, or with --json all]")
@json_option
def stories(one_sided: bool, at_least: int | None, limit: int | None, as_json: bool) -> None:
    """List stories, the latest first, with how many left, center and right outlets covered each."""
    from prism_local.library.stories import list_stories

    if not as_json:
        at_least, limit = at_least or 2, limit or 20
    with open_library() as stored:
        place_articles(stored)
        reply = list_stories(stored, at_least or 1, one_sided, limit)
    if as_json:
        click.echo(json.dumps(reply, indent=2))
        return
    for story in reply["stories"]:
        click.echo(describe_story(story, shutil.get_terminal_size().columns) + "\n")
    if reply["more"]:
        click.echo("There are more. A larger --limit shows them.")
    elif not reply["stories"]:
        wanted = "was covered by one side alone" if one_sided else f"has {counted(at_least or 1)} or more"
        click.echo(f"No story in the library {wanted}. `prism-local library add` adds articles.")


@click.command()
@click.argument("source", metavar="ID|FILE|URL|-")
@click.option("-k", type=click.IntRange(1, MAX_K), default=DEFAULT_K, show_default=True, help="The most to show.")
@json_option
@model_options
def perspectives(source: str, k: int, as_json: bool, device: str, models: Path | None, pack: Path | None) -> None:
    """Show how articles in the library tell the same story. A file or a page is not stored."""
    from prism_local.inputs.sources import read_article
    from prism_local.library.index import VectorIndex
    from prism_local.library.perspectives import as_query, find_perspectives

    is_id = source.isascii() and source.isdigit() and len(source) < 20
    with open_library() as stored:
        known = stored.get([int(source)]) if is_id else []
        if is_id and not known and not Path(source).exists():
            raise InputError(f"The library has no article {source}. `prism-local library list` shows the ids.")
        query = as_query(known[0]) if known else read_article(source)
        analyzer = Analyzer(device=device, models=models, pack=pack)
        reply = find_perspectives(stored, VectorIndex(), analyzer, query, k)
    if as_json:
        click.echo(json.dumps(reply, indent=2))
    elif reply["perspectives"]:
        _print_articles(reply["perspectives"])
        if reply["report"]:
            click.echo(report_line(reply["report"]))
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
