"""`prism-local corrections`."""

from pathlib import Path

import click

from prism_local.cli.terminal import printable
from prism_local.errors import InputError
from prism_local.userdata.corrections import (
    delete_all_corrections,
    delete_correction,
    has_correction,
    stored_corrections,
)
from prism_local.userdata.corrections_export import as_csv, as_json_lines
from prism_local.userdata.storage import write_private

_FORMATS = {"jsonl": as_json_lines, "csv": as_csv}


@click.group()
def corrections() -> None:
    """List, export or delete the marks that you disagreed with."""


@corrections.command("list")
def list_corrections() -> None:
    """Show each correction, oldest first."""
    stored = stored_corrections()
    for each in stored:
        earlier = f"  earlier: {', '.join(printable(v.label) for v in each.earlier)}" if each.earlier else ""
        voice = f" ({each.model_voice})" if each.model_voice else ""
        click.echo(f"{each.id}  {each.created[:10]}  model: {each.model_type}{voice}  you: {each.label}{earlier}")
        click.echo(f"  {'Headline: ' if each.headline else ''}{printable(each.text)}")
    if not stored:
        click.echo("There are no corrections. Choose “I disagree” on a mark in the extension to make one.", err=True)


@corrections.command()
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A new file.  [default: standard output]",
)
@click.option(
    "--format", "kind", type=click.Choice(list(_FORMATS)), help="[default: csv for a FILE named .csv, else jsonl]"
)
def export(out: Path | None, kind: str | None) -> None:
    """Write the corrections as training data."""
    stored = stored_corrections()
    data = _FORMATS[kind or ("csv" if out and out.suffix.lower() == ".csv" else "jsonl")](stored).encode()
    if out is None:
        return click.echo(data, nl=False)
    # An earlier export may be the only copy of corrections that have since been deleted.
    if out.exists():
        raise InputError(f"{out} exists already. Remove it, or choose another name.")
    write_private(out, data)
    click.echo(printable(f"Corrections written to {out}: {len(stored)}"), err=True)


@corrections.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Delete every correction.")
def delete(ids: tuple[str, ...], everything: bool) -> None:
    """Delete corrections, by the ids that `list` shows."""
    if bool(ids) == everything:
        raise click.UsageError("Give either ids or --all.")
    if unknown := [id for id in ids if not has_correction(id)]:
        raise InputError(f"No correction has the id {unknown[0]}, so none was deleted. See `corrections list`.")
    for id in ids:
        delete_correction(id)
    click.echo(f"Corrections deleted: {delete_all_corrections() if everything else len(set(ids))}", err=True)
