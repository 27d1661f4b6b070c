"""`prism-local mine`."""

import shlex
from pathlib import Path
from typing import Any

import click

from prism_local.cli.options import column_options, device_option, scale_option
from prism_local.cli.terminal import printable
from prism_local.userdata.packs import free_path, locate
from prism_local.userdata.paths import home
from prism_models.pack import Pack

DEFAULT_LLM = "bartowski/Qwen_Qwen3-4B-Instruct-2507-GGUF"

_CHOSEN = "  [default: from the corpus]"


@click.command()
@click.argument("corpus", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The pack to write.  [default: a new one among your packs]",
)
@click.option("--extend", metavar="PACK", help="Start from this pack, and add only the topics that it lacks.")
@click.option("--llm", default=DEFAULT_LLM, show_default=True, help="A GGUF file, or a hub name with optional :FILE.")
@device_option("Where the LLM runs; auto takes a GPU if llama.cpp was built for it.")
@click.option("-k", "--clusters", type=click.IntRange(1), multiple=True, help=f"k for k-means; repeatable.{_CHOSEN}")
@click.option("--min-size", type=click.IntRange(2), help=f"Fewest articles in a topic.{_CHOSEN}")
@click.option("--min-dispersion", type=click.FloatRange(0, 1), help=f"Least variance of lean in a topic.{_CHOSEN}")
@click.option(
    "--limit", type=click.IntRange(1), help="Most clusters to describe.  [default: from the corpus; all with -k]"
)
@click.option("--attempts", type=click.IntRange(1), default=2, show_default=True, help="Tries at each topic.")
@click.option("--check/--no-check", default=True, help="Drop drafts that agree, are swapped or stray (the default).")
@scale_option
@click.option("--outlet-ratings", is_flag=True, help="Give an article that has no lean the rating of its outlet.")
@column_options("text", "title", "lean", "url", "outlet")
@click.option("--models", type=click.Path(path_type=Path), help="A folder written by `prism-train export`.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
def mine(corpus: Path | None, out: Path | None, extend: str | None, **options: Any) -> None:
    """Mine a topic pack from the library, or from CORPUS.

    CORPUS is a table or JSON Lines with text, lean and, optionally, title. An interrupted run resumes where it stopped.
    """
    from prism_local.mining.run import Options, check_free, mine_pack

    base = Pack.load(locate(extend)) if extend else None
    if out is None:
        path = free_path(corpus.stem if corpus else "library")
        for folder in (home(), path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    else:
        check_free(path := out)
    try:
        written = mine_pack(corpus, path, base, Options(**options), click.echo)
    except KeyboardInterrupt:
        click.echo("\nRun the same command again to resume.", err=True)
        raise
    if written:
        name = printable(shlex.quote(str(out or path.stem)))
        click.echo(f"Wrote {printable(str(path))}")
        click.echo(f"Read it with `prism-local topics show {name}`, then use it with `prism-local topics use {name}`.")
    else:
        click.echo("No new topic was found, so nothing was written.")
