"""What one run remembers for the next."""

from dataclasses import dataclass, replace
from typing import Annotated

from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_models.runtime.validation import fault

DEFAULT_PORT = 7747

Port = Annotated[int, fault("`{}` must be a number from 1 to 65535.", ge=1, le=65535)]


@dataclass(frozen=True)
class Settings:
    port: Port = DEFAULT_PORT


SETTINGS = Format(Settings, f"The port is {DEFAULT_PORT} until `prism-local serve` writes it again.")
SETTINGS_FILE = "settings.json"


def last_port() -> int:
    """The port that `serve` last bound."""
    return _settings().port


def remember_port(port: int) -> None:
    SETTINGS.write(home() / SETTINGS_FILE, replace(_settings(), port=port))


def _settings() -> Settings:
    return SETTINGS.read(home() / SETTINGS_FILE) or Settings()
