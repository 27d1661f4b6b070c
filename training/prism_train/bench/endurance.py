"""The long runs: the server's memory over many articles, and what a large corpus costs."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean

from tqdm import tqdm

from prism_models.errors import PrismError
from prism_train.bench.articles import Article, Sample, take
from prism_train.bench.measures import Measure
from prism_train.bench.processes import COMMAND, POLL_S, WARM_UP, Checkout, peak_megabytes, resident_megabytes

IDLE_S, GRACE_S = 10, 3
OPINIONS = [{"text": f"We {verb} pass stricter gun laws, whatever the lobby says."} for verb in ("must", "should")]
"""Alike in cost, and each needs every model."""
LARGE_CORPUS = 3_600_000


def memory_measures(checkout: Checkout, sample: Sample, count: int) -> list[Measure]:
    articles, peaks = take(sample.corpus, count), {}
    unloads = "--unload-after" in checkout.run("serve", "--help")
    with checkout.serving(*(["--unload-after", str(IDLE_S)] if unloads else [])) as server:
        for number, article in enumerate(tqdm(articles, "Articles", disable=None), 1):
            server.seconds(article)
            if number in (1, count // 10, count):
                peaks[number] = peak_megabytes(server.pid)
        time.sleep(IDLE_S + GRACE_S)
        idle = resident_megabytes(server.pid)
        waking, awake = map(server.seconds, OPINIONS)
    return [
        *(Measure(f"Peak by article {number:,}", peak, "MB") for number, peak in peaks.items()),
        Measure("Idle afterwards", idle, "MB"),
        Measure("A one-sentence opinion then, which loads every model", waking, "s"),
        Measure("The next one", awake, "s"),
    ]


def batch_measures(checkout: Checkout, sample: Sample, count: int) -> list[Measure]:
    articles = take(sample.corpus, count)
    overhead = min(_batch(checkout, [WARM_UP])[0] for _ in range(2))  # The first may build the models.
    seconds, peak = _batch(checkout, [WARM_UP, *articles])
    each, words = (seconds - overhead) / count, mean(len(article["text"].split()) for article in articles)
    return [
        Measure(f"Articles an hour, of {words:,.0f} words on average", 3600 / each),
        Measure("Days for 3.6 million", each * LARGE_CORPUS / 86_400),
        Measure("Peak memory", peak, "MB"),
    ]


def _batch(checkout: Checkout, articles: list[Article]) -> tuple[float, float]:
    """The whole command's seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        source.write_text("".join(json.dumps({"title": "", **article}) + "\n" for article in articles))
        command = [*COMMAND, "batch", str(source), "-o", f"{folder}/out.jsonl", "--device", "cpu"]
        start, peak = time.perf_counter(), 0.0
        with subprocess.Popen(command, env=checkout.env, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, peak_megabytes(process.pid))
                time.sleep(POLL_S)
        if process.returncode:
            raise PrismError("The batch failed.")
        return time.perf_counter() - start, peak
