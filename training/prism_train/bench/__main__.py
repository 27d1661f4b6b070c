"""`python -m prism_train.bench`"""

import os
import platform
import re
import tempfile
from importlib.metadata import version
from pathlib import Path

import click

from prism_models.errors import PrismError
from prism_models.runtime.encoder import cores
from prism_train.bench import endurance, hostile, speed
from prism_train.bench.articles import load_texts
from prism_train.cli import data_option

PAGE = Path(__file__).parents[3] / "docs" / "speed.md"
PARTS = {
    "speed": (speed.speed_figures, 10),
    "server-memory": (endurance.server_memory_figures, 1000),
    "batch-memory": (endurance.batch_memory_figures, 10_000),
    "throughput": (endurance.throughput_figures, 60),
    "hostile": (hostile.hostile_figures, 1),
}
"""Each part, and how many articles it takes."""


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@data_option
@click.option("--articles", type=click.IntRange(2), help="Take this many in place of each part's usual number.")
@click.option("--out", type=click.Path(path_type=Path), default="runs/bench", help="For the peers' models and figures.")
@click.option("--publish", is_flag=True, help="Write the figures into docs/speed.md.")
def main(parts: tuple[str, ...], data: Path, articles: int | None, out: Path, publish: bool) -> None:
    """Run the named parts of the benchmark, or else `speed`."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["PRISM_LOCAL_HOME"] = home  # The shipped pack, whichever the user has chosen.
        for part in parts or ["speed"]:
            measure, usual = PARTS[part]
            try:
                blocks = measure(load_texts(data, out), articles or usual, out)
            except PrismError as error:
                raise click.ClickException(str(error)) from error
            blocks[part] += f"\n\n{_machine(with_peers=part == 'speed')}"
            text = "\n".join(f"## {name}\n\n{block}\n" for name, block in blocks.items())
            click.echo(text)
            (out / f"{part}.md").write_text(text, "utf-8")
            if publish:
                from prism_train.evaluate import fill_blocks

                PAGE.write_text(fill_blocks(PAGE.read_text("utf-8"), blocks), "utf-8")


def _machine(with_peers: bool) -> str:
    described = Path("/proc/cpuinfo").read_text()
    name = [*re.findall(r"model name\s*: (.*)", described), platform.machine()][0]
    vnni = " with VNNI" if "vnni" in described else ""
    count = "1 core" if cores() == 1 else f"{cores()} cores"
    libraries = ["ctranslate2", *(["onnxruntime", "torch", "transformers"] if with_peers else [])]
    versions = ", ".join(f"{library} {version(library)}" for library in libraries)
    return f"Measured on {count} of {name}{vnni}; Python {platform.python_version()}, {versions}."


if __name__ == "__main__":
    main()
