"""Small JSON files, each kind with a version and migrations of its own."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic

from prism_local.errors import PrismError
from prism_local.userdata.storage import write_private
from prism_models.runtime.validation import Record, validated

Migration = Callable[[dict[str, Any]], dict[str, Any]]

_log = logging.getLogger(__name__)


class DamagedRecordError(PrismError):
    """The file is there, and is not a record of its format."""


@dataclass(frozen=True)
class Format(Generic[Record]):
    """To change `kind`, append a migration, which raises the version. Leave the released ones alone."""

    kind: type[Record]
    if_damaged: str
    """What follows from a damaged file, and what to do."""
    migrations: Sequence[Migration] = ()
    """The first takes the fields of version 1 to those of version 2. They run on reading, and change no file."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def write(self, path: Path, record: Record) -> None:
        write_private(path, json.dumps({"version": self.version, **asdict(record)}).encode())

    def read(self, path: Path) -> Record | None:
        """None if the file is missing, or with a warning if it is damaged."""
        try:
            return self.load(path)
        except DamagedRecordError as error:
            _warn_once(str(error))
            return None

    def load(self, path: Path) -> Record | None:
        """The same, but a damaged file raises."""

        def damaged(cause: str) -> DamagedRecordError:
            return DamagedRecordError(f"{path} is damaged: {cause} {self.if_damaged}")

        try:
            fields = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except (ValueError, RecursionError):
            raise damaged("it is not JSON.") from None
        version = fields.pop("version", None) if isinstance(fields, dict) else None
        if not isinstance(version, int) or version < 1:
            raise damaged("it names no version.")
        if version > self.version:
            raise PrismError(f"{path} was written by a newer prism-local. Upgrade, or delete the file.")
        try:
            for migrate in self.migrations[version - 1 :]:
                fields = migrate(fields)
        except (LookupError, TypeError, ValueError):
            raise damaged(f"it lacks the fields of version {version}.") from None
        return validated(fields, self.kind, damaged)


@lru_cache(maxsize=64)
def _warn_once(message: str) -> None:
    """A server reads some records at every request."""
    _log.warning("%s", message)
