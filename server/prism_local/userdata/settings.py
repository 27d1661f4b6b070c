"""What one run remembers for the next."""

from prism_local.userdata.paths import home
from prism_local.userdata.storage import read_record, write_record

DEFAULT_PORT = 7747


def last_port() -> int:
    """The port that `serve` last bound."""
    port = read_record(home() / "settings.json").get("port")
    return port if isinstance(port, int) and 0 < port < 65536 else DEFAULT_PORT


def remember_port(port: int) -> None:
    path = home() / "settings.json"
    write_record(path, **{**read_record(path), "port": port})
