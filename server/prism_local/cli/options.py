"""The options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from prism_local.analyzer import SENSITIVITIES
from prism_local.cli.terminal import printable
from prism_local.errors import InputError
from prism_local.inputs.lean import SCALES
from prism_local.inputs.tables.columns import USUAL_NAMES, Columns
from prism_local.userdata.chosen_pack import pack_file

sensitivity_option = click.option(
    "--sensitivity",
    type=click.Choice(SENSITIVITIES),
    default="balanced",
    show_default=True,
    help="How readily a sentence is marked.",
)

scale_option = click.option(
    "--lean-scale",
    type=click.Choice(list(SCALES)),
    help="The numbers for left and right.  [default: judged from the whole column]",
)


def device_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choices = click.Choice(["auto", "cpu", "cuda"])
    return click.option("--device", type=choices, default="auto", show_default=True, help=help)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `device`, `models` and `pack`, as `Analyzer` takes them."""
    device = device_option("Where the models run; auto takes CUDA when it works.")
    models = click.option(
        "--models",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="Use the models that `prism-train export` wrote there.",
    )
    pack = click.option(
        "--pack",
        metavar="PACK",
        callback=_pack_file,
        help="Use this topic pack, a file or a name, and not the one that `topics use` chose.",
    )
    return device(models(pack(command)))


def _pack_file(context: click.Context, option: click.Parameter, pack: str | None) -> Path | None:
    try:
        return pack_file(pack) if pack else None
    except InputError as error:
        raise click.BadParameter(printable(str(error))) from error


def column_options(*fields: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds --text-column and its like for `fields`, or for all. The command gets them as `columns`."""
    fields = fields or tuple(USUAL_NAMES)

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def gathered(*arguments: Any, **options: Any) -> None:
            columns = Columns(**{field: options.pop(f"{field}_column") for field in fields})
            command(*arguments, columns=columns, **options)

        decorated: Callable[..., None] = gathered
        for field in reversed(fields):
            advice = f"The column with the {field}, if it has no usual name."
            decorated = click.option(f"--{field}-column", metavar="NAME", help=advice)(decorated)
        return decorated

    return decorate
