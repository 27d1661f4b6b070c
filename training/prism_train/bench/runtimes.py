"""Our marks beside what a user would otherwise run: a RoBERTa on each sentence, in torch or ONNX Runtime."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tqdm import tqdm

from prism_models.errors import PrismError
from prism_models.runtime.hub import BaseModel, fetch
from prism_train.bench.articles import Article, Sample, take
from prism_train.bench.processes import Checkout, peak_megabytes
from prism_train.figures import table


class Peer(NamedTuple):
    base: BaseModel
    """Only its shape affects the time, so it is not fine-tuned."""
    accuracy: str


PEERS = {
    "RoBERTa-base": Peer(
        BaseModel("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
        "0.842, as fine-tuned for 0.2.0",
    ),
    "RoBERTa-large": Peer(  # The reader's base, which is downloaded already.
        BaseModel("FacebookAI/roberta-large-mnli", "2a8f12d27941090092df78e4ba6f0928eb5eac98"),
        "0.849, as fine-tuned for the reader",
    ),
}
RUNTIMES = {"torch": "torch fp32", "onnx": "ONNX Runtime int8"}
OUR_ACCURACY = "[in the model card](../models/prism_models/shipped/hierbias/README.md)"


def runtimes_table(checkout: Checkout, sample: Sample, count: int, out: Path) -> str:
    if missing := [name for name in ("torch", "transformers", "onnx", "onnxruntime") if not find_spec(name)]:
        raise PrismError(f'The benchmark needs {missing[0]}. Run `pip install ".[train,bench]"` in the checkout.')
    reports = take(sample.reports, count)
    with checkout.serving() as server:
        seconds = [server.seconds(report, stance=False) for report in reports]
        rows = [_row("prism-local, all the marks", seconds, peak_megabytes(server.pid), OUR_ACCURACY)]
    for name, peer in tqdm(PEERS.items(), "Peers", disable=None):
        folder, graph = fetch(peer.base)["config.json"].parent, out / f"{name}.onnx"
        if not graph.exists():
            _run("export", [folder, graph])
        for runtime, label in RUNTIMES.items():
            measured = json.loads(_run("contenders", [runtime, folder, graph], reports).splitlines()[-1])
            rows.append(_row(f"{name}, {label}", measured["seconds"], measured["megabytes"], peer.accuracy))
    return table(["", "Seconds for a news report", "Peak MB", "Macro-F1 on BABE"], rows)


def _row(name: str, seconds: list[float], megabytes: float, accuracy: str) -> list[str]:
    return [name, f"{median(seconds):.2f}", f"{megabytes:,.0f}", accuracy]


def _run(module: str, arguments: list[str | Path], articles: list[Article] | None = None) -> str:
    command = [sys.executable, "-m", f"prism_train.bench.{module}", *map(str, arguments)]
    result = subprocess.run(command, input=json.dumps(articles), capture_output=True, text=True)
    if result.returncode:
        raise PrismError(f"{module} failed for {arguments[0]}:\n{result.stderr[-2000:]}")
    return result.stdout
