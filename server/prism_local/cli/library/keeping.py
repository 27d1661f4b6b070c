"""The commands that decide what the library keeps."""

import sys
from pathlib import Path

import click

from prism_local.cli.library.shared import open_library, warn
from prism_local.cli.listing import counted
from prism_local.cli.terminal import printable
from prism_local.errors import needs_extra
from prism_local.userdata.history import history_is_on, set_history
from prism_local.userdata.packs import own_packs


@click.command()
@click.option("-o", "--out", type=click.Path(dir_okay=False, path_type=Path), help="A new file.  [default: print]")
def export(out: Path | None) -> None:
    """Write the articles, feeds and domains as JSON Lines, from which `library add` restores them."""
    from prism_local.library.exporting import export_lines, write_export

    with open_library() as stored:
        lines = export_lines(stored)
        if out is None:
            sys.stdout.writelines(lines)
            return
        write_export(out, lines)
        click.echo(printable(f"Wrote {counted(stored.count())} to {out}."))


@click.command()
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
    with open_library() as stored:
        click.echo(f"Deleted {counted(stored.delete_history() if only_history else stored.delete(ids))}.")


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
def history(state: str | None) -> None:
    """Show or set whether each article that the extension analyses is stored."""
    if state:
        set_history(state == "on")
    if history_is_on():
        click.echo("Reading history is on. Each article that the extension analyses is stored in the library.")
    else:
        click.echo("Reading history is off. `prism-local library delete --history` deletes any that was stored.")


@click.command()
def reindex() -> None:
    """Build the vector index afresh from the database. Only a large library needs one."""
    from prism_local.library.index import build_graph

    with open_library() as stored, needs_extra("index", "The vector index"):
        build_graph(stored, afresh=True)
        click.echo(f"Indexed {counted(stored.count())}.")


def _forget(ask: bool) -> None:
    from prism_local.library.forgetting import forget_everything

    if ask:
        click.confirm("Delete every article, feed and correction, and your table of domains?", abort=True)
    articles, corrections = forget_everything()
    click.echo(f"Deleted {counted(articles)} and {counted(corrections, 'correction')}.")
    if own := [str(path) for path in own_packs().values()]:
        warn(f"Your topic packs stay. One that you mined shows what you read about: {', '.join(own)}")
