"""`prism-local topics`."""

from pathlib import Path

import click

from prism_local.cli.terminal import printable
from prism_local.errors import InputError
from prism_local.userdata.chosen_pack import choose, chosen_file, chosen_pack
from prism_local.userdata.pack_search import find_topics
from prism_local.userdata.packs import BUILT_IN, locate, shelve, shelved
from prism_models.errors import PackError
from prism_models.pack import Pack


@click.group()
def topics() -> None:
    """List, read, change and share topic packs.

    PACK is a name that `topics list` shows, or a file.
    """


@topics.command("list")
def list_packs() -> None:
    """List your packs. A star marks the one in use."""
    packs, chosen = shelved(), chosen_file()
    if chosen not in packs.values():
        packs[str(chosen)] = chosen
    width = max(len(printable(name)) for name in packs)
    for name, path in packs.items():
        try:
            about = _describe(Pack.load(path))
        except PackError as error:
            about = printable(f"Broken: {error}")
        click.echo(f"{'*' if path == chosen else ' '} {printable(name):{width}}  {about}")
    chosen_pack()  # Says what stands in for a broken choice.


@topics.command()
@click.argument("pack", required=False)
@click.option("--find", default="", metavar="WORDS", help="Only the topics that hold all of these words.")
def show(pack: str | None, find: str) -> None:
    """Print the topics of PACK, or of the pack in use."""
    loaded = _load(pack)
    click.secho(_describe(loaded), bold=True)
    if loaded.source:
        click.echo(printable(loaded.source))
    found = find_topics(loaded.topics, find)
    for topic in found:
        click.echo(f"\n{click.style(printable(topic.name), bold=True)} ({printable(topic.id)})")
        if topic.description:
            click.echo(f"  {printable(topic.description)}")
        click.echo(f"  Left:  {printable(topic.left)}\n  Right: {printable(topic.right)}")
    if not found:
        click.echo("\nNo topic holds those words.")


@topics.command()
@click.argument("pack")
def use(pack: str) -> None:
    """Use PACK from now on, in a running server too."""
    path = locate(pack)
    click.echo(f"Now using {_describe(choose(path))}.")
    if path not in BUILT_IN.values():
        click.echo(printable(f"Edits to {path} take effect when you save them."))


@topics.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="What to call it.  [default: the pack's own name]")
@click.option("--replace", is_flag=True, help="Replace a pack of that name.")
def import_pack(file: Path, name: str | None, replace: bool) -> None:
    """Check a pack, and keep a copy among your own."""
    path = shelve(file, name, replace)
    click.echo(f"Imported {_describe(Pack.load(path))} to {printable(str(path))}.")
    click.echo("It is in use." if path == chosen_file() else f"Use it with: prism-local topics use {path.stem}")


@topics.command()
@click.argument("pack", required=False)
@click.option(
    "-o", "--out", type=click.Path(dir_okay=False, path_type=Path), help="A new file.  [default: standard output]"
)
def export(pack: str | None, out: Path | None) -> None:
    """Write PACK, or the pack in use, to edit or share."""
    data = _load(pack).to_bytes()
    if out is None:
        click.echo(data, nl=False)
        return
    try:
        with out.open("xb") as file:
            file.write(data)
    except FileExistsError as error:
        raise InputError(f"{out} exists. Choose another --out, or delete it first.") from error


def _load(pack: str | None) -> Pack:
    return Pack.load(locate(pack) if pack else chosen_pack())


def _describe(pack: Pack) -> str:
    return f"{printable(pack.version)} ({len(pack.topics)} {'topic' if len(pack.topics) == 1 else 'topics'})"
