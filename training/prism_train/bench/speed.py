"""The contenders side by side, and the server's response times."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from prism_models.errors import PrismError
from prism_models.runtime.checkpoint import Manifest, checkpoint_hash
from prism_train.bench.articles import thousand_word_articles
from prism_train.bench.contenders import CHECKPOINT, CONTENDERS
from prism_train.bench.processes import serving
from prism_train.figures import Blocks, share, table

ROUNDS = 2
"""Every contender runs in each, so that a slow minute on the machine does not fall on one of them."""

Target = tuple[str, str, str, bool]
"""Its name, the target, the measurement, and whether it is met."""


class Measured(NamedTuple):
    seconds: float
    """The mean over articles, each at its best round."""
    megabytes: float
    probabilities: np.ndarray


def speed_figures(texts: list[str], count: int, out: Path) -> Blocks:
    articles = thousand_word_articles(texts, count + 1)  # The first warms each process up.
    measured = _race(articles, _peers_models(out))
    _, torch, onnx, ours, whole = (contender.seconds for contender in measured.values())
    new, seen, start, growth = _response_times(articles)
    targets = [
        _at_least("Sentence pass against length-sorted torch fp32", torch / ours, 3.5),
        _at_least("Sentence pass against ONNX Runtime int8", onnx / ours, 1),
        _at_least("The same, as a further target", onnx / ours, 1.3),
        _at_least("Whole analysis against torch's sentence pass", torch / whole, 1.8),
        at_most("A new 1,000-word article, median", new, 0.8, "s"),
        at_most("One seen before, median", 1000 * seen, 20, "ms"),
        at_most("Start to first answer, median", start, 3, "s"),
        at_most(f"An article {count} times as long", growth, 1.2 * count, "times the time"),
    ]
    return {"contenders": _contenders_table(measured, count), "speed": targets_table(targets)}


def _at_least(name: str, ratio: float, target: float) -> Target:
    return (
        name,
        "no slower" if target == 1 else f"{target:g} times as fast",
        f"{ratio:.2f} times as fast",
        ratio >= target,
    )


def at_most(name: str, measured: float, target: float, unit: str) -> Target:
    return name, f"{target:g} {unit}", f"{measured:.{0 if measured >= 100 else 2}f} {unit}", measured <= target


def targets_table(rows: list[Target]) -> str:
    return table(["", "Target", "Measured", "Met"], [(*row[:3], "yes" if row[3] else "**no**") for row in rows])


def _contenders_table(measured: dict[str, Measured], count: int) -> str:
    threshold = Manifest.load(CHECKPOINT).settings["thresholds"]["balanced"]
    _, torch, *_ = measured.values()
    rows = [
        (
            name,
            contender.seconds,
            f"{contender.megabytes:,.0f}",
            share((contender.probabilities >= threshold) == (torch.probabilities >= threshold)),
            float(np.abs(contender.probabilities - torch.probabilities).mean()),
        )
        for name, contender in measured.items()
    ]
    header = [f"On {count} articles", "Seconds each", "Peak MB", "Same flag as torch", "Mean gap in probability"]
    return table(header, rows)


def _peers_models(out: Path) -> Path:
    if missing := [name for name in ("torch", "transformers", "onnx", "onnxruntime") if not find_spec(name)]:
        raise PrismError(f'The benchmark needs {missing[0]}. Run `pip install ".[train,bench]"` in the checkout.')
    folder = out / f"hierbias-{checkpoint_hash(CHECKPOINT)}"
    if not folder.exists():
        _run("export", [str(folder)])
    return folder


def _run(module: str, arguments: list[str], given: str = "") -> str:
    command = [sys.executable, "-m", f"prism_train.bench.{module}", *arguments]
    result = subprocess.run(command, input=given, capture_output=True, text=True)
    if result.returncode:
        raise PrismError(f"{module} failed for {arguments[0]}:\n{result.stderr[-2000:]}")
    return result.stdout


def _race(articles: list[str], folder: Path) -> dict[str, Measured]:
    runs: dict[str, list[dict]] = {name: [] for name in CONTENDERS}
    for name in tqdm([*CONTENDERS] * ROUNDS, "Contenders", disable=None):
        runs[name].append(json.loads(_run("contenders", [name, str(folder)], json.dumps(articles)).splitlines()[-1]))
    return {
        name: Measured(
            float(np.min([run["seconds"] for run in rounds], axis=0).mean()),
            max(run["megabytes"] for run in rounds),
            np.array(rounds[0]["probabilities"]),
        )
        for name, rounds in runs.items()
    }


def _response_times(articles: list[str]) -> tuple[float, float, float, float]:
    """Seconds for a new article, one seen before and the start; and the cost of all joined, in single articles."""
    warm_up, *timed = articles
    starts, new, seen, joined = [], [], [], []
    for _ in range(ROUNDS):
        with serving() as server:
            starts.append(server.start_seconds)
            server.seconds(warm_up)
            new += [server.seconds(text) for text in timed]
            seen += [server.seconds(text) for text in timed]
        with serving() as server:  # Another, to which these sentences are new.
            starts.append(server.start_seconds)
            server.seconds(warm_up)
            joined.append(server.seconds("\n\n".join(timed)))
    return (
        float(np.median(new)),
        float(np.median(seen)),
        float(np.median(starts)),
        float(np.mean(joined) / np.mean(new)),
    )
