"""`python -m prism_train.bench`"""

import platform
import re
import tempfile
from importlib.metadata import version
from pathlib import Path

import click

from prism_models.errors import PrismError
from prism_models.runtime.encoder import cores
from prism_train.bench import endurance, hostile, responses, runtimes
from prism_train.bench.articles import Sample, load_sample
from prism_train.bench.measures import comparison_table, measures_table
from prism_train.bench.processes import Checkout
from prism_train.cli import FOLDER, PATH, data_option

PAGE = Path(__file__).parents[3] / "docs" / "speed.md"
PARTS = {
    "responses": (10, "articles of each kind"),
    "start": (5, "starts"),
    "length": (10, "reports"),
    "runtimes": (10, "reports"),
    "memory": (1000, "articles"),
    "batch": (2000, "articles"),
    "hostile": (11, "inputs"),
}
"""Each part's usual count, and what it counts."""
QUICK_PARTS = ("responses", "start", "length", "runtimes")
COMPARED = {
    "responses": responses.response_measures,
    "start": responses.start_measures,
    "length": responses.length_measures,
    "memory": endurance.memory_measures,
    "batch": endurance.batch_measures,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@data_option
@click.option("--count", "--articles", type=click.IntRange(1), help="Take this many in place of each part's usual.")
@click.option(
    "--against", type=FOLDER, help="Also measure this checkout, and print the ratios. They are not published."
)
@click.option("--out", type=PATH, default="runs/bench", help="For the sample, the peers' models and the figures.")
@click.option("--publish", is_flag=True, help="Write the figures into docs/speed.md.")
def main(parts: tuple[str, ...], data: Path, count: int | None, against: Path | None, out: Path, publish: bool) -> None:
    """Run the named parts of the benchmark, or else the first four."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory() as homes:
            ours, other = Checkout(Path(homes, "ours")), Checkout(Path(homes, "other"), against) if against else None
            sample = load_sample(data, out)
            for part in parts or QUICK_PARTS:
                usual, counted = PARTS[part]
                figures, comparison = _measure(part, ours, other, sample, count or usual, out)
                block = f"{figures}\n\nMeasured with {count or usual:,} {counted}, on {_machine(part == 'runtimes')}."
                text = "\n\n".join(filter(None, [f"## {part}", block, comparison])) + "\n"
                click.echo(text)
                (out / f"{part}.md").write_text(text, "utf-8")
                if publish:
                    from prism_train.evaluate import fill_blocks

                    PAGE.write_text(fill_blocks(PAGE.read_text("utf-8"), {f"bench-{part}": block}), "utf-8")
    except PrismError as error:
        raise click.ClickException(str(error)) from error


def _measure(
    part: str, ours: Checkout, other: Checkout | None, sample: Sample, count: int, out: Path
) -> tuple[str, str | None]:
    """Our table, and the one that sets it beside the other checkout's."""
    if part == "runtimes":
        return runtimes.runtimes_table(ours, sample, count, out), None
    if part == "hostile":
        return hostile.hostile_table(ours, sample, count), None
    measures = COMPARED[part](ours, sample, count)
    return measures_table(measures), comparison_table(measures, COMPARED[part](other, sample, count)) if other else None


def _machine(with_peers: bool) -> str:
    described = Path("/proc/cpuinfo").read_text()
    name = [*re.findall(r"model name\s*: (.*)", described), platform.machine()][0]
    vnni = "with" if "vnni" in described else "without"
    count = "1 core" if cores() == 1 else f"{cores()} cores"
    libraries = ["ctranslate2", *(["onnxruntime", "torch", "transformers"] if with_peers else [])]
    versions = ", ".join(f"{library} {version(library)}" for library in libraries)
    return f"{count} of {name} {vnni} VNNI; Python {platform.python_version()}, {versions}"


if __name__ == "__main__":
    main()
