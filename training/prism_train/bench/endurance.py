"""The long runs: memory over many articles, and what a large corpus costs."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from tqdm import tqdm

from prism_models.errors import PrismError
from prism_models.runtime.encoder import cores
from prism_train.bench.articles import unrepeated
from prism_train.bench.processes import COMMAND, peak_megabytes, serving
from prism_train.bench.speed import at_most, targets_table
from prism_train.figures import Blocks, table

SERVER_MEGABYTES = 700
SHORT_WORDS = 8
LARGE_CORPUS = 3_600_000
POLL_S = 0.1


def server_memory_figures(texts: list[str], count: int, _out: Path) -> Blocks:
    peaks = {}
    with serving() as server:
        for number, text in enumerate(tqdm(texts[:count], "Articles", disable=None), 1):
            server.seconds(text)
            if number in (1, count // 10, count):
                peaks[number] = peak_megabytes(server.pid)
    rows = [at_most(f"Peak by article {number:,}", peak, SERVER_MEGABYTES, "MB") for number, peak in peaks.items()]
    return {"server-memory": targets_table(rows)}


def batch_memory_figures(texts: list[str], count: int, _out: Path) -> Blocks:
    short = [" ".join(text.split()[:SHORT_WORDS]) for text in texts[:count]]
    rows = [(f"{size:,}", f"{_batch(short[:size])[1]:,.0f}") for size in (max(2, count // 10), count)]
    return {"batch-memory": table([f"Articles of {SHORT_WORDS} words", "Peak MB"], rows)}


def throughput_figures(texts: list[str], count: int, _out: Path) -> Blocks:
    articles = unrepeated(texts, count + 1)
    rows = []
    for name, embeds in (("Reports", False), ("Reports and embeddings", True)):
        seconds = _batch(articles, embeds)[0] / count
        hours = seconds * LARGE_CORPUS / 3600
        rows.append((name, f"{3600 / seconds:,.0f}", f"{hours / 24:,.0f}", f"{hours * cores():,.0f}"))
    words = np.mean([len(text.split()) for text in articles[1:]])
    header = [f"From {count} articles, {words:,.0f} words on average", "Articles an hour"]
    return {"throughput": table([*header, "Days for 3.6 million", "Core-hours for 3.6 million"], rows)}


def _batch(texts: list[str], embeds: bool = False) -> tuple[float, float]:
    """The seconds from the first article's report to the last one's, and the peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        options = ["--embeddings", f"{folder}/out.npz"] if embeds else []
        first, peak = 0.0, 0.0
        with subprocess.Popen([*COMMAND, "batch", str(source), "-o", str(out), "--device", "cpu", *options]) as process:
            while process.poll() is None:
                peak = max(peak, peak_megabytes(process.pid))
                first = first or (out.stat().st_mtime if out.exists() else 0)
                time.sleep(POLL_S)
        if process.returncode:
            raise PrismError("The batch failed.")
        return out.stat().st_mtime - first, peak
