"""The packs that can be called by name: the built-in ones, and those in the user's data folder."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

from prism_local.errors import InputError
from prism_local.userdata.paths import home
from prism_local.userdata.storage import locked, write_private
from prism_models.pack import DEFAULT_PACK, Pack, slug

DEFAULT_NAME = "default"
BUILT_IN = {DEFAULT_NAME: DEFAULT_PACK, "us-2012-2020": DEFAULT_PACK.with_name("us-2012-2020.json")}
FULL_NAMES = {f"built-in:{name}": path for name, path in BUILT_IN.items()}
"""These mean a built-in pack whatever the user has, and wherever prism-local is installed."""
MAX_NAME_CHARS = 50


def own_packs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_folder().glob("[!.]*.json")) if path.stem != DEFAULT_NAME}


def shelved() -> dict[str, Path]:
    """A pack that had its name before a built-in one did keeps it, and the built-in one goes by its full name."""
    own = own_packs()
    return {full_name(path) if name in own else name: path for name, path in BUILT_IN.items()} | own


def full_name(built_in: Path) -> str:
    return next(name for name, path in FULL_NAMES.items() if path == built_in)


def locate(pack: str) -> Path:
    """The file of a pack that the user gave by name or by path."""
    if found := (shelved() | FULL_NAMES).get(pack):
        return found
    if Path(pack).is_file():
        return Path(pack).absolute()
    if found := shelved().get(pack.lower().replace(" ", "-")):
        return found
    raise InputError(f"{pack} is neither a file nor one of your packs: {', '.join(shelved())}.")


def shelve(source: Path, name: str | None, overwrite: bool) -> Path:
    """Keeps a copy of a pack under `name`, or under its own."""
    pack = Pack.load(source)
    reserved = BUILT_IN.keys() - own_packs().keys()
    # An edited export of a built-in pack still bears its name.
    path = _path(name or (source.stem if slug(pack.name) in reserved else pack.name))
    if path.stem in reserved:
        raise InputError(f"The name {path.stem} belongs to a shipped pack. Give another with --name.")
    data = replace(pack, name=path.stem).to_bytes()
    with locked("packs"):
        if path.exists() and not overwrite and path.read_bytes() != data:
            raise InputError(f"You have a different pack named {path.stem}. Give another --name, or add --replace.")
        write_private(path, data)
    return path


def free_path(name: str) -> Path:
    """Where a new pack can go: under `name`, or that with the first free number."""
    first, taken = _path(name), shelved()
    stems = (first.stem if number == 1 else f"{first.stem}-{number}" for number in count(1))
    return first.with_stem(next(stem for stem in stems if stem not in taken))


def mining_work(out: Path, from_library: bool) -> Path:
    """Where a run that mines `out` keeps its work. What comes from the library stays in the data folder."""
    return (_folder() if from_library else out.parent) / f"{out.name}.mining"


def delete_mining_work() -> None:
    for work in _folder().glob("*.mining"):
        shutil.rmtree(work)


def _folder() -> Path:
    return home() / "packs"


def _path(name: str) -> Path:
    return _folder() / f"{slug(name)[:MAX_NAME_CHARS] or 'topics'}.json"
