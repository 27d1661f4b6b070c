"""`prism-local serve`, and the `extension` and `token` that reach it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from prism_local.analyzer import Analyzer
from prism_local.cli.options import model_options
from prism_local.system.extension_folder import (
    BROWSERS,
    LOAD_STEPS,
    default_folder,
    refresh_default_folders,
    write_extension,
)
from prism_local.userdata.feed_settings import feed_settings
from prism_local.userdata.settings import DEFAULT_PORT, last_port, remember_port
from prism_local.userdata.tokens import current_token, rotate_token
from prism_models.runtime.heap import share_one_heap


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="PORT",
    help="The port on 127.0.0.1; 0 takes a free one.",
)
@click.option(
    "--unload-after",
    type=click.IntRange(1),
    default=900,
    show_default=True,
    metavar="SECONDS",
    help="Give back the memory of a model that has been idle so long.",
)
@model_options
def serve(port: int, unload_after: int, device: str, models: Path | None, pack: Path | None) -> None:
    """Run the server for the extension and the page."""
    from prism_local.web.app import create_app
    from prism_local.web.listener import bind, serve_in_background
    from prism_local.web.service import Service

    share_one_heap()
    listening = bind(port)  # Before the models, so that a busy port fails at once.
    port = listening.getsockname()[1]
    remember_port(port)
    refresh_default_folders(port)
    write_extension(default_folder("chromium"), "chromium", port)
    service = Service(follows_choice=pack is None)
    server = serve_in_background(create_app(service, port), listening)
    # Before the models, so that the extension and the pages can be opened, and show a first run's progress.
    _print_load_steps(default_folder("chromium"), "chromium")
    click.echo("For Firefox, run `prism-local extension --browser firefox`.\n")
    click.echo(f"Or paste text at\n  http://127.0.0.1:{port}/#token={current_token()}\n")
    click.echo("Loading the models...")
    load = partial(Analyzer, device=device, models=models, pack=pack)
    analyzer = load()
    click.echo(f"Device: {analyzer.device.name} ({analyzer.device.reason}). {analyzer.device.advice}".rstrip())
    service.analyzer = analyzer
    if feed_settings().background:
        click.echo("Your feeds are synced every hour. `prism-local library feeds background off` stops that.")
    with suppress(KeyboardInterrupt), service.syncer.keeping_up(service.embedder):
        click.echo("Ready. Press Ctrl+C to stop.")
        while server.is_alive():
            server.join(1)  # On Windows, Ctrl+C cannot interrupt a wait with no timeout.
            service.tend(load, unload_after)


@click.command()
@click.option("--browser", type=click.Choice(BROWSERS), default="chromium", show_default=True, help="Who loads it.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="A new or empty folder.  [default: in your data folder]",
)
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="PORT", help="The server's port.  [default: the last one served]"
)
def extension(browser: str, out: Path | None, port: int | None) -> None:
    """Write a loadable extension that holds the port and token."""
    folder = out.absolute() if out else default_folder(browser)
    write_extension(folder, browser, port or last_port())
    _print_load_steps(folder, browser)
    click.echo("The folder holds your token, so do not share it.")


@click.command()
@click.option("--rotate", is_flag=True, help="Replace the token. The old one stops working at once.")
def token(rotate: bool) -> None:
    """Print the server's token, making it if need be."""
    click.echo(rotate_token() if rotate else current_token())
    if rotate:
        refresh_default_folders()
        click.echo("Reload the extension in your browser. If you wrote it with --out, write it again first.", err=True)


def _print_load_steps(folder: Path, browser: str) -> None:
    click.echo(f"The extension for {browser.capitalize()} is in\n  {folder}")
    for number, step in enumerate(LOAD_STEPS[browser], 1):
        click.echo(f"  {number}. {step}")
