"""Runs a job on Ray Data. This machine reads the input and writes the output; the others need neither."""

import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from prism_local.analyzer import GROUP_TEXTS, load_analyzer
from prism_local.batch.job import Job, Result
from prism_local.errors import InputError, PrismError, needs_extra
from prism_local.inputs.tables.rows import read_unextracted
from prism_models.pack import Pack


@contextmanager
def connected(address: str) -> Iterator[None]:
    # With either of these Ray would start a cluster, or run the reading on a machine that lacks the input.
    if address in ("", "local") or "://" in address:
        raise InputError("--ray takes the HOST:PORT of a running cluster that this machine has joined, or auto.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    with needs_extra("ray", "--ray"):
        import ray.data

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise PrismError(
            f"Cannot join a Ray cluster at {address}. Is it running? Ray says: {_last_line(error)}"
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def results_on_ray(
    job: Job, done: int, device: str, models: Path | None, pack: Pack, versions: dict[str, str]
) -> Iterator[Result]:
    """In input order, from the row after the first `done`. Ray restarts a dead worker and repeats its chunks."""
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.target_max_block_size = 1  # Each chunk travels alone, as soon as it is read.
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)  # Its messages would break up our progress bar.

    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    if device == "cuda":
        cpus, gpus, count = 1, 1, sum(int(node.get("GPU", 0)) for node in nodes)
    else:
        # One analysis uses all the cores that it can see, so a node has one worker.
        cpus, gpus, count = min((node["CPU"] for node in nodes), default=0), None, len(nodes)
    if not count:
        raise PrismError(f"The Ray cluster has no {'GPU' if device == 'cuda' else 'CPU'} to work on. Add a node.")

    job = replace(job, source=job.source.resolve())
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    chunks = ray.data.from_items([done]).map_batches(partial(_read, job=job), num_cpus=0, label_selector=here)
    analysed = chunks.map_batches(
        _Worker,
        fn_constructor_args=[job, device, models and models.resolve(), pack, versions],
        compute=ray.data.ActorPoolStrategy(size=count),
        num_cpus=cpus,
        num_gpus=gpus,
    )
    try:
        for block in analysed.iter_batches(batch_size=None, prefetch_batches=0):
            for chunk in block["chunk"]:
                yield from pickle.loads(chunk)
    except ray.exceptions.RayError as error:
        raise PrismError(f"A Ray worker failed: {_last_line(error)} The same command resumes.") from error


def _read(start: Any, job: Job) -> Iterator[dict[str, Any]]:
    """A chunk is what a worker takes at a time, and so the most that it does again after a crash."""
    rows = islice(read_unextracted(job.source, job.columns), int(start["item"][0]), None)
    while chunk := list(islice(rows, GROUP_TEXTS)):
        yield {"chunk": [pickle.dumps(chunk)]}


class _Worker:
    def __init__(self, job: Job, device: str, models: Path | None, pack: Pack, versions: dict[str, str]) -> None:
        self._job, self._analyzer, self._versions = job, load_analyzer(device, models, pack), versions

    def __call__(self, block: dict[str, Any]) -> dict[str, Any]:
        if self._analyzer.versions != self._versions:
            raise PrismError("A node has other models than this machine. Install the same version on every node.")
        rows = [row for chunk in block["chunk"] for row in pickle.loads(chunk)]
        return {"chunk": [pickle.dumps(list(self._job.process(self._analyzer, rows)))]}


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2]
