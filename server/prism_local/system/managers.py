"""Tells the service manager about the login entry. Windows has none: it runs what lies in the Startup folder."""

import os
import subprocess
from pathlib import Path

from prism_local.errors import PrismError
from prism_local.system.entries import LABEL, UNIT, Entry

TIMEOUT_S = 30


def enable(entry: Entry) -> None:
    """Makes the link that `systemctl enable` would. That command fails where no session is open, as over `su`."""
    if entry.path.name == UNIT and not _is_linked(entry):
        if os.path.lexists(_link(entry)):
            raise PrismError(f"{_link(entry)} was not written by prism-local. Move it away, and try again.")
        _link(entry).parent.mkdir(parents=True, exist_ok=True)
        _link(entry).symlink_to(entry.path)


def disable(entry: Entry) -> None:
    if _is_linked(entry):
        _link(entry).unlink()


def start(entry: Entry) -> str | None:
    """Starts the server now. Returns why it could not, if so."""
    if entry.path.name == UNIT:
        return _run("systemctl", "--user", "daemon-reload") or _run("systemctl", "--user", "restart", UNIT)
    if entry.path.stem == LABEL:
        return _run("launchctl", "bootstrap", f"gui/{os.getuid()}", str(entry.path))
    return "Windows reads its Startup folder only at login"


def stop(entry: Entry) -> bool:
    """Stops the server that the entry started. Returns whether the manager agreed."""
    if entry.path.name == UNIT:
        return not _run("systemctl", "--user", "stop", UNIT)
    return entry.path.stem == LABEL and not _run("launchctl", "bootout", f"gui/{os.getuid()}/{LABEL}")


def _link(entry: Entry) -> Path:
    return entry.path.with_name("default.target.wants") / UNIT


def _is_linked(entry: Entry) -> bool:
    return _link(entry).is_symlink() and _link(entry).resolve() == entry.path.resolve()


def _run(*command: str) -> str | None:
    try:
        result = subprocess.run(
            command, capture_output=True, errors="replace", stdin=subprocess.DEVNULL, timeout=TIMEOUT_S
        )
    except (OSError, subprocess.TimeoutExpired):
        return f"{command[0]} is missing or does not answer"
    return f"{command[0]} failed: {result.stderr.strip()}" if result.returncode else None
