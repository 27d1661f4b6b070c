"""`prism-local compare`"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from prism_local.analyzer import Analyzer
from prism_local.cli.options import column_options, model_options, scale_option, sensitivity_option
from prism_local.cli.terminal import STANCE_LABELS, printable
from prism_local.errors import InputError
from prism_local.inputs.lean import lean_name
from prism_local.inputs.tables import Columns
from prism_models.runtime.files import replacing

if TYPE_CHECKING:
    from prism_local.stories.report import StoryReport

SUFFIXES = (".html", ".htm", ".csv", ".json")


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--out", type=click.Path(dir_okay=False, path_type=Path), help="A .html, .csv or .json file.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole report as JSON.")
@scale_option
@click.option("--ignore-leans", is_flag=True, help="Read no leans from a table, whatever its columns.")
@column_options()
@sensitivity_option
@model_options
def compare(
    inputs: tuple[str, ...],
    out: Path | None,
    as_json: bool,
    lean_scale: str | None,
    ignore_leans: bool,
    columns: Columns,
    sensitivity: str,
    device: str,
    models: Path | None,
    pack: Path | None,
) -> None:
    """Show how each side tells one story, in 2 to 200 articles.

    An INPUT is a text, HTML or Word file, a URL, a table, a Nexis export or a folder.
    """
    from prism_local.library.domains import own_domains
    from prism_local.stories import analysis, comparing, entries, handout, spreadsheet

    if out:
        _check_out(out, inputs)
    given = entries.Gathered(own_domains())
    given.read(inputs, columns, lean_scale, ignore_leans)
    analysis.check_count(given)
    analyzer = Analyzer(device, models, pack)
    steps, bar = analysis.STEPS_PER_ARTICLE * len(given.entries), "{l_bar}{bar}| {remaining} left"
    with tqdm(desc="Analysing", total=steps, leave=False, disable=None, bar_format=bar) as progress:

        @contextmanager
        def step() -> Iterator[None]:
            yield
            progress.update()

        report = comparing.compare(analysis.analyse(analyzer, given, sensitivity, step))

    for warning in _warnings(report):
        click.echo(printable(warning), err=True)
    if out:
        render = {".csv": spreadsheet.as_csv, ".json": _json}.get(out.suffix.lower(), handout.as_file)
        with replacing(out) as draft:
            draft.write_text(render(report), "utf-8", newline="")
        click.echo(printable(f"Wrote {out}, which compares {len(report.articles)} articles."), err=as_json)
    if as_json:
        click.echo(_json(report))
    elif not out:
        click.echo("\n".join(_summary(report)))


def _check_out(out: Path, inputs: tuple[str, ...]) -> None:
    """Before the analysis, which can take minutes."""
    if out.suffix.lower() not in SUFFIXES:
        raise InputError(f"{out} must end in .html, .csv or .json.")
    if not out.parent.is_dir():
        raise InputError(f"The folder {out.parent} does not exist.")
    paths = [Path(name) for name in inputs if os.path.exists(name)] if out.exists() else []
    is_page = out.suffix.lower().startswith(".htm")
    if any(out.samefile(path) or (is_page and out.resolve().is_relative_to(path.resolve())) for path in paths):
        from prism_local.stories.entries import OWN_FILE

        if not (is_page and OWN_FILE.encode() in out.read_bytes()):
            raise InputError(f"{out} is one of the inputs. Write the report to another file.")


def _json(report: "StoryReport") -> str:
    return json.dumps(report.to_dict(), indent=2)


def _warnings(report: "StoryReport") -> Iterator[str]:
    for one in report.left_out:
        yield f"Left out {one.id}{f' ({one.title})' if one.title else ''}: {one.reason}"
    if not report.one_story:
        yield f"These seem to be about different stories: {', '.join(article.id for article in report.articles)}."


def _summary(report: "StoryReport") -> Iterator[str]:
    for group in report.groups:
        if members := [article for article in report.articles if article.group == group.name]:
            yield click.style(printable(group.name), bold=True)
        for article in members:
            sides = (f"{t.name}: {STANCE_LABELS[s.stance]}" for t, s in zip(report.topics, article.sides, strict=True))
            facts = [f"{len(article.marks)} of {article.sentences} sentences marked", *sides]
            rating = f"{lean_name(article.lean)} ({article.rated_by})" if article.rated_by else "unrated"
            yield f"  [{article.number}] {printable(article.title or article.id)}"
            told = f"Reprint of [{article.reprint_of}]" if article.reprint_of else "; ".join(facts)
            yield "      " + printable(f"{article.outlet or article.id}, {rating}. {told}")
    yield "\nFor the words, sources and statements that set them apart, add -o report.html."
