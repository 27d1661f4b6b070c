"""`prism-local doctor`."""

from contextlib import suppress
from pathlib import Path

import click

from prism_local.cli.options import model_options
from prism_local.cli.terminal import printable
from prism_local.errors import PrismError
from prism_local.userdata.settings import DEFAULT_PORT, last_port

_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="PORT", help="The server's port.  [default: the last one served]"
)
@model_options
def doctor(port: int | None, device: str, models: Path | None, pack: Path | None) -> None:
    """Check the install, models, device, pack, token, data folder and port.

    It downloads nothing. Each failure comes with its fix, and makes the exit status 1.
    """
    from prism_local.system import checks

    with suppress(PrismError, OSError):  # The check of the records reports it.
        port = port or last_port()
    port = port or DEFAULT_PORT
    planned = {
        "Install": checks.check_install(),
        "Models": checks.check_models(models),
        "Device": checks.check_device(device, models, pack),
        "Pack": checks.check_pack(pack),
        "Token": checks.check_token(),
        "Folder": checks.check_folder(),
        "Records": checks.check_records(),
        "Port": checks.check_port(port),
        "Extension": checks.check_extension(port),
        "Autostart": checks.check_autostart(),
    }
    failures = 0
    for name, findings in planned.items():
        for verdict, text, fix in checks.guarded(findings):
            click.echo(f"{click.style(f'{verdict:4}', fg=_COLOURS[verdict])}  {name:9}  {printable(text)}")
            if fix:
                click.echo(f"{'':17}{printable(fix)}")
            failures += verdict == "FAIL"
    if failures:
        raise click.ClickException(f"{failures} {'check' if failures == 1 else 'checks'} failed.")
    click.echo("No check failed.")
