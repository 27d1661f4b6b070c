"""`prism-local batch`"""

from dataclasses import replace
from pathlib import Path

import click

from prism_local.cli.options import column_options, model_options, sensitivity_option
from prism_local.cli.terminal import printable
from prism_local.inputs.tables import Columns

_FILE = click.Path(dir_okay=False, path_type=Path)
_OUTCOMES = {
    "ok": "analysed",
    "not_article": "with no article",
    "unsupported_language": "not in English",
    "error": "failed (see `problem` in the output)",
}


@click.command()
@click.argument("source", metavar="IN", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--out", required=True, type=_FILE, help="A .jsonl, .csv or .parquet file.")
@click.option(
    "--by",
    type=click.Choice(["article", "sentence"]),
    default="article",
    show_default=True,
    help="What a row of OUT is.",
)
@click.option("--embeddings", type=_FILE, help="Also write PRISM's embeddings to this .npz file, as a sparse matrix.")
@click.option("--ray", metavar="ADDRESS", help="Run on this Ray cluster: HOST:PORT, or auto.")
@column_options("text", "html", "id", "title", "url")
@sensitivity_option
@model_options
def batch(
    source: Path,
    out: Path,
    by: str,
    embeddings: Path | None,
    ray: str | None,
    columns: Columns,
    sensitivity: str,
    device: str,
    models: Path | None,
    pack: Path | None,
) -> None:
    """Analyse a corpus. The same command resumes a run that was stopped.

    IN is a CSV, TSV, xlsx, JSON Lines or Parquet file, a Word document, a Nexis export, or a folder of text, HTML
    and Word files.
    """
    from prism_local.batch.job import Job
    from prism_local.batch.output import Output
    from prism_local.batch.run import run_batch

    job = Job(source, replace(columns, keeps_own=True), sensitivity, embeds=embeddings is not None)
    statuses = run_batch(job, Output(out, by, embeddings), device, models, pack, ray)
    outcomes = ", ".join(f"{statuses[status]:,} {words}" for status, words in _OUTCOMES.items() if statuses[status])
    click.echo(printable(f"{out} is complete: {outcomes}."))
    if statuses["error"] == statuses.total():
        raise click.ClickException("No row could be analysed. Check that --text-column names the articles.")
