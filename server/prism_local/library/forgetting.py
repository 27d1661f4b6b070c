"""Deletes everything that shows what the user has read. Whatever stores such a thing must be emptied here."""

import shutil
from typing import NamedTuple

from prism_local.library.database import DamagedLibraryError, default_folder
from prism_local.library.store import Library
from prism_local.userdata.corrections import delete_all_corrections
from prism_local.userdata.packs import delete_mining_work
from prism_models.runtime.memo import clear_memos
from prism_models.runtime.store import delete_pack_vectors


class Forgotten(NamedTuple):
    articles: int
    corrections: int


def forget_everything() -> Forgotten:
    """Topic packs and settings stay. The library goes last, as only it needs free space and can be locked."""
    corrections = delete_all_corrections()
    delete_mining_work()
    delete_pack_vectors()
    clear_memos()
    try:
        with Library.open() as library:
            return Forgotten(library.delete_all(), corrections)
    except DamagedLibraryError:
        shutil.rmtree(default_folder())
        return Forgotten(0, corrections)
