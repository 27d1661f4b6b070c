"""One run of `prism-local batch`, from the first look at the input to the last file."""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from prism_local.analyzer import Analyzer
from prism_local.batch.cluster import connected, results_on_ray
from prism_local.batch.job import Job, Result
from prism_local.batch.output import Output
from prism_local.errors import InputError
from prism_local.inputs.tables.rows import read_unextracted

LOGGED_PROGRESS_S = 30
"""How often the progress bar is drawn when it goes to a log and not to a terminal."""


def run_batch(
    job: Job, output: Output, device: str, models: Path | None, pack: Path | None, ray: str | None
) -> Counter[str]:
    """Returns how many articles have each status, those of earlier runs included."""
    with output.exclusive():
        total, digest, own = _survey(job)
        with connected(ray) if ray is not None else nullcontext():
            analyzer = Analyzer("cpu" if ray else device, models, pack)
            versions = analyzer.versions
            model = [version for name, version in versions.items() if name != "pack"]
            statuses = output.resume(
                {"input": digest, "model": model, "pack": versions["pack"], "sensitivity": job.sensitivity}, own
            )
            done = statuses.total()
            results: Iterator[Result]
            if ray and done < total:
                results = results_on_ray(job, done, device, models, analyzer.pack, versions)
            else:
                rows = islice(read_unextracted(job.source, job.columns), done, total) if done < total else ()
                results = job.process(analyzer, rows)
            interval = 0.1 if sys.stderr.isatty() else LOGGED_PROGRESS_S
            for result in tqdm(results, "Analysing", total, initial=done, unit="article", mininterval=interval):
                output.add(result)
                statuses[result.report.status] += 1
        if statuses.total() != total:
            raise InputError(f"{job.source} changed during the run. Delete {output.path} and run it again.")
        output.finish(analyzer.pack)
    return statuses


def _survey(job: Job) -> tuple[int, str, list[str]]:
    """Counts and hashes the rows as they are read, so that an input may move but its columns may not be swapped.

    Also gives the names of the user's own columns, which any row may add to.
    """
    total, digest, own = 0, hashlib.sha256(), dict[str, None]()
    for row in tqdm(read_unextracted(job.source, job.columns), "Reading", unit="article", leave=False, disable=None):
        total += 1
        digest.update(
            ascii((row.id, row.text, row.title, row.url, row.problem, row.is_html, *row.own.items())).encode()
        )
        own |= dict.fromkeys(row.own)
    return total, digest.hexdigest(), list(own)
