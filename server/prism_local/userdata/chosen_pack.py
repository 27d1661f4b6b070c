"""Which pack is in use.

The choice is a file that the user may go on editing. Its last good state is kept aside, and stands in while the file
is broken or gone.
"""

import hashlib
import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from prism_local.userdata.packs import BUILT_IN, FULL_NAMES, full_name, locate
from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_local.userdata.storage import locked, write_private
from prism_models.errors import PackError
from prism_models.pack import DEFAULT_PACK, Pack

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChosenPack:
    pack: str | None = None
    """None for the default, a built-in pack's full name, or a path.

    The path is relative to the data folder where it lies inside, so that the folder can be moved.
    """


CHOSEN_PACK = Format(ChosenPack, "The default pack is used until you run `prism-local topics use`.")
CHOSEN_PACK_FILE = "chosen-pack.json"


class Choice(NamedTuple):
    path: Path | None
    """A good file to load. None when the chosen one is bad and no good state of it is left."""
    problem: str | None = None


def pack_file(pack: Path | str | None) -> Path:
    """What `--pack` and `pack=` mean: a file, else a pack's name, else the choice."""
    if not pack:
        return chosen_pack()
    return Path(pack) if os.path.exists(pack) and not os.path.isdir(pack) else locate(str(pack))


def chosen_pack() -> Path:
    """The pack to load. It is a good one, whatever has become of the chosen file."""
    path, problem = read_choice()
    if problem:
        _log.warning("%s Until then, %s is used.", problem, "its last good state" if path else "the default pack")
    return path or DEFAULT_PACK


def chosen_file() -> Path:
    """The file that `choose` was given, good or not."""
    record = CHOSEN_PACK.read(home() / CHOSEN_PACK_FILE)
    return FULL_NAMES.get(record.pack, home() / record.pack) if record and record.pack else DEFAULT_PACK


def read_choice() -> Choice:
    source = chosen_file()
    if source in BUILT_IN.values():
        return Choice(source)
    try:
        pack = Pack.load(source)
    except PackError as error:
        problem = f"{error} Correct the file, or choose another pack with `prism-local topics use`."
        with suppress(PackError):
            Pack.load(_last_good(source))
            return Choice(_last_good(source), problem)
        return Choice(None, problem)
    try:
        return Choice(_keep(pack, source))
    except OSError:  # A full disk or a read-only folder must not stop the reading.
        return Choice(source)


def choose(source: Path) -> Pack:
    """Changes nothing unless the pack is good."""
    pack = Pack.load(source)
    with locked("packs"):
        kept = None if source in BUILT_IN.values() else _keep(pack, source)
        CHOSEN_PACK.write(
            home() / CHOSEN_PACK_FILE, ChosenPack(None if source == DEFAULT_PACK else _stored_form(source))
        )
        for stale in set(_last_good(source).parent.glob("[!.]*.json")) - {kept}:
            stale.unlink()
    return pack


def _keep(pack: Pack, source: Path) -> Path:
    path, data = _last_good(source), pack.to_bytes()
    if not path.exists() or path.read_bytes() != data:
        write_private(path, data)
    return path


def _last_good(source: Path) -> Path:
    return home() / "last-good-pack" / f"{hashlib.sha256(os.fsencode(_stored_form(source))).hexdigest()[:16]}.json"


def _stored_form(source: Path) -> str:
    if source in BUILT_IN.values():
        return full_name(source)
    return str(source.relative_to(home()) if source.is_relative_to(home()) else source)
