"""Whether the articles that the user reads are stored."""

from dataclasses import dataclass

from prism_local.userdata.paths import home
from prism_local.userdata.records import Format


@dataclass(frozen=True)
class History:
    on: bool


HISTORY = Format(History, "The reading history is off until you set it with `prism-local library history`.")
HISTORY_FILE = "history.json"


def history_is_on() -> bool:
    return HISTORY.read(home() / HISTORY_FILE) == History(on=True)


def set_history(on: bool) -> None:
    HISTORY.write(home() / HISTORY_FILE, History(on))
