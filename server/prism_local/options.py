"""The options that every command which loads the models shares."""

from collections.abc import Callable
from pathlib import Path

import click

from prism_local.analyzer import SENSITIVITIES

sensitivity_option = click.option(
    "--sensitivity",
    type=click.Choice(SENSITIVITIES),
    default="balanced",
    show_default=True,
    help="How readily a sentence is marked.",
)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `device`, `models` and `pack`, as `Analyzer` takes them."""
    device = click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda"]),
        default="auto",
        show_default=True,
        help="Where the models run; auto takes CUDA when it works.",
    )
    models = click.option(
        "--models",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="Use the models that `prism-train export` wrote there.",
    )
    pack = click.option(
        "--pack",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Use this topic pack, and not the one that `topics use` chose.",
    )
    return device(models(pack(command)))
