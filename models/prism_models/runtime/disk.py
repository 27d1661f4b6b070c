"""Refuses, before it starts, work that the disk has no room for."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from prism_models.errors import ModelError


class Need(NamedTuple):
    folder: Path
    """It may not exist yet."""
    size: int
    variable: str
    """The environment variable that moves the folder."""


def in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def check_room(needs: Iterable[Need]) -> None:
    """What goes to one disk is added up."""
    by_disk: dict[int, list[Need]] = {}
    for need in needs:
        if need.size:
            by_disk.setdefault(_nearest(need.folder).stat().st_dev, []).append(need)
    for sharing in by_disk.values():
        size, free = sum(need.size for need in sharing), shutil.disk_usage(_nearest(sharing[0].folder)).free
        if size > free:
            variables = " and ".join(need.variable for need in sharing)
            raise ModelError(
                f"The models need about {in_words(size)} on the disk of {sharing[0].folder}, which has "
                f"{in_words(free)} free. Free some space, or point {variables} at another disk."
            )


def _nearest(folder: Path) -> Path:
    return next(path for path in (folder, *folder.absolute().parents) if path.exists())
