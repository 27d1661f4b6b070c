"""A real cluster of two nodes, on loopback."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy import sparse

from prism_models.runtime.store import cache_folder
from support import corpora
from support.corpora import read_json_lines, wait_for_lines, write_corpus
from support.servers import COMMAND


@pytest.fixture
def cluster():
    """Yields the address, the environment and the process that owns the nodes."""
    # Not tmp_path: the path of a Unix socket must be short.
    with tempfile.TemporaryDirectory() as folder:
        # Without this file the head asks three cloud metadata addresses who hosts it, even with statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        env = os.environ | {
            "HOME": folder,
            "RAY_TMPDIR": folder,
            "PRISM_LOCAL_CACHE": str(cache_folder().parent),
            "RAY_USAGE_STATS_ENABLED": "0",
            # Even then the head reports that they are off, unless this is no URL.
            "RAY_USAGE_STATS_REPORT_URL": "off",
            # On Linux too, this keeps Ray on loopback, and from looking for its address on the route to 8.8.8.8.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(32).hex(),
        }
        command = [sys.executable, "-P", Path(corpora.__file__).with_name("ray_cluster.py")]
        with psutil.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as owner:
            try:
                yield owner.stdout.readline().strip(), env, owner
            finally:
                for process in [*owner.children(recursive=True), owner]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()


def survey(owner):
    """The workers that hold the models, and every address that the cluster listens on or talks to."""
    workers, hosts = [], set()
    for process in owner.children(recursive=True):
        with suppress(psutil.Error):
            hosts |= {end.ip for socket in process.net_connections() for end in (socket.laddr, socket.raddr) if end}
            if "MapWorker" in "".join(process.cmdline()):
                workers.append(process)
    return workers, hosts


def test_ray_gives_a_local_runs_results_although_a_worker_is_killed(batch, cluster, tmp_path):
    address, env, owner = cluster
    source, out = write_corpus(tmp_path / "in.jsonl", 48), tmp_path / "ray.jsonl"
    with source.open("a") as file:
        file.write('{broken\n{"html": "<nav>Home</nav>"}\n')
    options = ["-o", out, "--embeddings", tmp_path / "ray.npz", "--device", "cpu", "--ray", address]
    with subprocess.Popen([*COMMAND, "batch", source, *options], env=env) as process:
        try:
            wait_for_lines(out, 1, process)
            workers, hosts = survey(owner)
            assert len(workers) == len({worker.ppid() for worker in workers}) == 2, "One worker on each node."
            workers[1].kill()
            assert out.read_bytes().count(b"\n") < 50
            assert process.wait(600) == 0
        finally:
            process.kill()
    assert hosts <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}

    batch(source, "-o", tmp_path / "local.jsonl", "--embeddings", tmp_path / "local.npz")
    assert read_json_lines(out) == read_json_lines(tmp_path / "local.jsonl")
    on_ray, local = (sparse.load_npz(tmp_path / name).toarray() for name in ("ray.npz", "local.npz"))
    assert np.allclose(on_ray, local, atol=1e-4)
