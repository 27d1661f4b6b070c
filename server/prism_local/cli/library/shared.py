"""What the library's commands share."""

import sys
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from prism_local.cli.terminal import printable
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.store import model_folder

if TYPE_CHECKING:
    from prism_local.library.store import Library

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_library(create: bool = False) -> AbstractContextManager["Library"]:
    from prism_local.library.store import Library

    return Library.open(create)


def load_embedder() -> Embedder:
    return Embedder(model_folder("embedder"))


def place_articles(stored: "Library") -> None:
    from prism_local.library.index import VectorIndex
    from prism_local.library.placing import placing, unplaced

    style = {"desc": "Finding stories", "unit": " articles"}
    with tqdm(total=unplaced(stored), delay=1, leave=False, disable=None, file=sys.stderr, **style) as progress:
        for count in placing(stored, VectorIndex()):
            progress.update(count)


def warn(message: str) -> None:
    tqdm.write(printable(message), sys.stderr)
