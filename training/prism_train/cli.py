"""`prism-train`. Each command imports what it needs when it runs, so that help and `export` work without torch."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from prism_models.errors import PrismError

PATH = click.Path(path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EVALUATIONS = (
    "bias", "ablations", "topics", "stance", "outlets", "experiments", "stories", "perspectives", "statements",
    "search", "placing", "mining",
)  # fmt: skip
data_option = click.option("--data", type=PATH, default="data", envvar="PRISM_TRAIN_DATA", help="The data folder.")


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (PrismError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            raise click.ClickException(f'{error}. In the checkout, run: pip install ".[train]"') from error


@click.group(cls=Commands, context_settings={"show_default": True, "max_content_width": 120})
def main() -> None:
    """Train, export and evaluate the models of prism-local."""
    logging.basicConfig(format="%(message)s")


def recipe_options(base: str, rank: int, layers: int, rate: float, epochs: int, batch: int) -> Callable[[Any], Any]:
    positive = click.IntRange(1)
    options = [
        data_option,
        click.option("--out", required=True, type=PATH, help="The checkpoint to write, or the run to resume."),
        click.option("--corrections", multiple=True, type=FILE, help="A file from `prism-local corrections export`."),
        click.option("--base", default=base, help="A BERT or RoBERTa model: a hub name or a folder."),
        click.option("--rank", type=click.IntRange(0), default=rank, help="Adapter rank; 0 trains every weight."),
        click.option("--layers", type=positive, default=layers, help="How many top blocks get adapters."),
        click.option("--rate", type=float, help=f"Peak learning rate.  [default: {rate}, or 2e-5 at rank 0]"),
        click.option("--epochs", type=positive, default=epochs),
        click.option("--batch", type=positive, default=batch),
        click.option("--seed", type=click.IntRange(0), default=0),
        click.option("--max-steps", type=positive, help="Take only this many steps, to try a recipe."),
        click.option("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto"),
    ]

    def decorate(command: Any) -> Any:
        def run(**values: Any) -> None:
            command(**values | {"rate": values["rate"] or (rate if values["rank"] else 2e-5)})
            click.echo(f"Wrote {values['out']}. Next: prism-train calibrate {values['out']}")

        run.__name__, run.__doc__ = command.__name__, command.__doc__
        for option in reversed(options):
            run = option(run)
        return run

    return decorate


@main.command()
@data_option
@click.option("--mirror", help="A server with the same paths as GitHub's raw and archive hosts.")
def download(data: Path, mirror: str | None) -> None:
    """Download the public data sets from their pinned commits."""
    from prism_train.data.download import download_all

    download_all(data, mirror)


@main.command()
@data_option
@click.option("-o", "--out", required=True, type=PATH)
@click.option("--per-outlet", type=click.IntRange(1), default=1500, help="The most articles from one outlet.")
def corpus(data: Path, out: Path, per_outlet: int) -> None:
    """Write the AllSides training outlets as a corpus for `prism-local mine`."""
    from prism_train.data.allsides import sample_articles

    articles = sample_articles(data, "train", per_outlet)
    with out.open("x", encoding="utf-8") as file:
        for article in articles:
            print(json.dumps({key: getattr(article, key) for key in ("id", "title", "text", "lean")}), file=file)


@main.command()
@data_option
@click.option("-o", "--out", type=PATH, default="server/prism_local/inputs/outlets.tsv")
def outlets(data: Path, out: Path) -> None:
    """Write the table of outlets' leans from the AllSides and Ground News ratings."""
    from prism_train.outlets import write_outlets

    click.echo(f"Wrote {write_outlets(data, out)} outlets to {out}.")


@main.command()
@click.option("--annolexical", type=click.IntRange(0), default=0, help="How many of its sentences to read first.")
@recipe_options("distilbert/distilroberta-base", rank=32, layers=6, rate=7e-4, epochs=2, batch=40)
def hierbias(data: Path, out: Path, device: str, corrections: tuple[Path, ...], **recipe: Any) -> None:
    """Train the sentence-bias model."""
    from prism_train.data.corrections import load_corrections
    from prism_train.hierbias.train import HierBiasRecipe, train_hierbias

    train_hierbias(data, out, HierBiasRecipe(**recipe), device, load_corrections(corrections))


@main.command()
@click.option("--labels", type=click.Choice(["passages", "weak"]), default="passages", help="weak is the paper's.")
@click.option("--pack", type=PATH, help="The topic pack whose indicators to train on, if not the shipped one.")
@click.option("--depth", type=click.IntRange(1), default=20, help="Drop the base's blocks above this many.")
@recipe_options("FacebookAI/roberta-large-mnli", rank=16, layers=12, rate=3e-4, epochs=1, batch=10)
def prism(data: Path, out: Path, device: str, pack: Path | None, corrections: tuple[Path, ...], **recipe: Any) -> None:
    """Train the reader, for stance and for the second reading of sentences."""
    from prism_train.data.corrections import load_corrections
    from prism_train.prism.train import PrismRecipe, train_prism

    train_prism(data, out, PrismRecipe(**recipe), pack, device, load_corrections(corrections))


@main.command()
@click.argument("checkpoint", type=FOLDER)
@click.option("--with", "partner", type=FOLDER, help="The other model's checkpoint, if not the shipped one.")
@data_option
def calibrate(checkpoint: Path, partner: Path | None, data: Path) -> None:
    """Fit a checkpoint's probabilities and thresholds on validation data, in int8."""
    from prism_train.calibrate import calibrate_checkpoint

    click.echo(json.dumps(calibrate_checkpoint(checkpoint, data, partner), indent=2))


@main.command()
@click.argument("checkpoint", type=FOLDER)
@click.option("--out", required=True, type=PATH, help="The models folder. It can hold one model of each kind.")
def export(checkpoint: Path, out: Path) -> None:
    """Turn a checkpoint, adapter or fully fine-tuned, into a CTranslate2 int8 folder."""
    from prism_train.export import export_checkpoint

    click.echo(f"Wrote {export_checkpoint(checkpoint, out)}. Serve it with: prism-local serve --models {out}")


@main.command()
@click.argument("parts", nargs=-1, type=click.Choice(EVALUATIONS))
@data_option
@click.option("--models", type=FOLDER, help="Exported models to measure, if not the shipped ones.")
@click.option("--out", type=PATH, default="runs/evaluation", help="Where the figures go.")
@click.option("--publish", is_flag=True, help="Also write them into the checkout's docs and model cards.")
@click.option(
    "--per-outlet", type=click.IntRange(5), default=100, help="Articles of each test outlet, where they serve."
)
def evaluate(
    parts: tuple[str, ...], data: Path, models: Path | None, out: Path, publish: bool, per_outlet: int
) -> None:
    """Measure the int8 models on the test sets. With no PARTS, measure everything."""
    from prism_train.evaluate import evaluate_models

    evaluate_models(parts, data, models, out, publish, per_outlet)
