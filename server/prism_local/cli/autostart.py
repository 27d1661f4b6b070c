"""`prism-local autostart`."""

import os
import sys
from pathlib import Path

import click

from prism_local.cli.terminal import printable
from prism_local.errors import PrismError
from prism_local.system import managers
from prism_local.system.entries import Entry, login_entry
from prism_local.system.port import is_listening
from prism_local.userdata.paths import home
from prism_local.userdata.settings import last_port
from prism_local.userdata.storage import write_private

KEPT_FOLDERS = ("PRISM_LOCAL_CACHE", "PRISM_LOCAL_BASE_MODELS", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME")
"""Variables that a shell profile may set, and that a service would not see."""


@click.group()
def autostart() -> None:
    """Start the server at every login."""


@autostart.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="PORT", help="The server's port.  [default: the last one served]"
)
def on(port: int | None) -> None:
    """Write the systemd user unit, launchd agent or Startup script, and start the server."""
    entry, port = _our_entry(), port or last_port()
    folders = {name: os.environ[name] for name in KEPT_FOLDERS if os.environ.get(name)}
    environment = {name: str(Path(folder).expanduser().absolute()) for name, folder in folders.items()}
    command = [sys.executable, "-P", "-m", "prism_local", "serve", "--port", str(port)]
    content = entry.content(command, {"PRISM_LOCAL_HOME": str(home()), **environment})
    managers.enable(entry)
    if entry.exists():
        managers.stop(entry)
    write_private(entry.path, content)
    click.echo(printable(f"Wrote {entry.path}"))
    if reason := f"a program holds port {port}" if is_listening(port) else managers.start(entry):
        click.echo(printable(f"The server is set to start at your next login. It was not started now: {reason}"))
    else:
        click.echo("The server is starting, and will start at every login. Check it with `prism-local doctor`.")
    click.echo(f"Its pages are at http://127.0.0.1:{port}/, and take the token that `prism-local token` prints.")


@autostart.command()
def off() -> None:
    """Remove that file, and stop the server that it started."""
    entry = _our_entry()
    managers.disable(entry)
    if not entry.exists():
        click.echo("Autostart is already off.")
        return
    stopped = managers.stop(entry)
    entry.path.unlink()
    click.echo(printable(f"Removed {entry.path}"))
    if not stopped:
        click.echo("If it started a server, that one runs until you log out.")


def _our_entry() -> Entry:
    entry = login_entry()
    if entry.exists() and not entry.is_ours():
        raise PrismError(
            f"{entry.path} was not written by prism-local, or has been edited since, so it was left alone. "
            "Move it away, and try again."
        )
    return entry
