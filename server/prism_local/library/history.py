"""Whether the articles that the user reads are stored."""

from prism_local.userdata.paths import home
from prism_local.userdata.storage import read_record, write_record


def history_is_on() -> bool:
    return read_record(home() / "history.json").get("on") is True


def set_history(on: bool) -> None:
    write_record(home() / "history.json", on=on)
