"""`prism-local analyze`."""

import json
import shutil
from pathlib import Path

import click

from prism_local.analyzer import Analyzer
from prism_local.cli.options import model_options, sensitivity_option
from prism_local.cli.terminal import render

MAX_LINE_COLUMNS = 100


@click.command()
@click.argument("source", metavar="FILE|URL|-")
@click.option("--title", metavar="HEADLINE", help="The article's headline.  [default: that of the page or document]")
@click.option("--quoted", is_flag=True, help="Also mark bias in others' words, whether quoted or reported.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole report as JSON.")
@sensitivity_option
@model_options
def analyze(
    source: str,
    title: str | None,
    quoted: bool,
    as_json: bool,
    sensitivity: str,
    device: str,
    models: Path | None,
    pack: Path | None,
) -> None:
    """Analyse text, HTML or a Word document from a file, a URL or standard input."""
    from prism_local.inputs.sources import read_source

    given = read_source(source)
    analyzer = Analyzer(device=device, models=models, pack=pack)
    run = analyzer.analyze_html if given.is_html else analyzer.analyze
    report = run(given.content, title=title or given.title, url=given.url, sensitivity=sensitivity)
    width = min(shutil.get_terminal_size().columns, MAX_LINE_COLUMNS)
    click.echo(json.dumps(report.to_dict(), indent=2) if as_json else render(report, width, quoted))
