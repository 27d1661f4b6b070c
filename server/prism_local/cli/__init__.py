"""The `prism-local` command. Each command parses, calls and prints, and imports what is heavy only when it runs."""

import errno
import io
import logging
import sys
from typing import Any

import click

from prism_local.cli import analyze, autostart, batch, compare, corrections, doctor, library, mine, serve, topics
from prism_local.cli.terminal import printable
from prism_local.errors import PrismError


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
        message = record.getMessage()  # A warning may quote a file. An error is our own traceback.
        click.echo(printable(message) if record.levelno == logging.WARNING else message, err=True)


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


for command in (
    analyze.analyze,
    autostart.autostart,
    batch.batch,
    compare.compare,
    corrections.corrections,
    doctor.doctor,
    library.library,
    mine.mine,
    serve.extension,
    serve.serve,
    serve.token,
    topics.topics,
):
    main.add_command(command)
