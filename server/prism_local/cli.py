"""The `prism-local` command. Each command parses, calls and prints, and imports what is heavy only when it runs."""

import errno
import io
import json
import logging
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from prism_local.analyzer import Analyzer
from prism_local.batch.command import batch
from prism_local.corrections.command import corrections
from prism_local.errors import PrismError
from prism_local.extension_folder import BROWSERS, LOAD_STEPS, default_folder, refresh_default_folders, write_extension
from prism_local.library.command import library
from prism_local.mining.command import mine
from prism_local.options import model_options, sensitivity_option
from prism_local.packs.command import topics
from prism_local.settings import DEFAULT_PORT, last_port, remember_port
from prism_local.system.autostart import autostart
from prism_local.system.doctor import doctor
from prism_local.terminal import printable, render
from prism_local.tokens import current_token, rotate_token

MAX_LINE_COLUMNS = 100


class _Commands(click.Group):
    """Turns every expected failure into one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PrismError as error:
            raise click.ClickException(printable(str(error))) from error
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise click.ClickException("The disk is full. Free some space, and run the command again.") from error
            if error.filename is None:
                raise
            advice = "Check the path, its permissions and the free space."
            raise click.ClickException(printable(f"{error.filename}: {error.strerror}. {advice}")) from error


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


_NOTICES = _Notices(logging.WARNING)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="prism-local-news", prog_name="prism-local")
def main() -> None:
    """See which sentences of a news article are biased and where it stands, on your own machine."""
    # Only our own loggers: those of libraries quote pages and their addresses.
    for name in ("prism_models", "prism_local"):
        logging.getLogger(name).addHandler(_NOTICES)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A legacy console lacks some of any article's characters.


@main.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="PORT",
    help="The port on 127.0.0.1; 0 takes a free one.",
)
@model_options
def serve(port: int, device: str, models: Path | None, pack: Path | None) -> None:
    """Run the server for the extension and the page."""
    from prism_local.web.app import create_app
    from prism_local.web.listener import bind, serve_in_background
    from prism_local.web.service import Service

    listening = bind(port)  # Before the models, so that a busy port fails at once.
    port = listening.getsockname()[1]
    remember_port(port)
    refresh_default_folders(port)
    write_extension(default_folder("chromium"), "chromium", port)
    service = Service(follows_choice=pack is None)
    server = serve_in_background(create_app(service, port), listening)
    click.echo("Loading the models...")
    analyzer = Analyzer(device=device, models=models, pack=pack)

    click.echo(f"Device: {analyzer.device.name} ({analyzer.device.reason})\n")
    _print_load_steps(default_folder("chromium"), "chromium")
    click.echo("For Firefox, run `prism-local extension --browser firefox`.\n")
    click.echo(f"Or paste text at\n  http://127.0.0.1:{port}/#token={current_token()}\n")
    service.analyzer = analyzer
    with suppress(KeyboardInterrupt):
        click.echo("Ready. Press Ctrl+C to stop.")
        while server.is_alive():
            server.join(1)  # On Windows, Ctrl+C cannot interrupt a wait with no timeout.


@main.command()
@click.argument("source", metavar="FILE|URL|-")
@click.option("--json", "as_json", is_flag=True, help="Print the whole report as JSON.")
@sensitivity_option
@model_options
def analyze(source: str, as_json: bool, sensitivity: str, device: str, models: Path | None, pack: Path | None) -> None:
    """Analyse text or HTML from a file, a URL or standard input."""
    from prism_local.sources import read_source

    given = read_source(source)
    analyzer = Analyzer(device=device, models=models, pack=pack)
    run = analyzer.analyze_html if given.is_html else analyzer.analyze
    report = run(given.content, url=given.url, sensitivity=sensitivity)
    width = min(shutil.get_terminal_size().columns, MAX_LINE_COLUMNS)
    click.echo(json.dumps(report.to_dict(), indent=2) if as_json else render(report, width))


@main.command()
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


@main.command()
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


for command in (autostart, batch, corrections, doctor, library, mine, topics):
    main.add_command(command)
