"""Starts `prism-local serve` as a user would, and talks to it."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMMAND = (sys.executable, "-m", "prism_local")
START_TIMEOUT_S = 600
"""The first start downloads and builds the models."""


@dataclass(frozen=True)
class LiveServer:
    port: int
    token: str
    home: Path
    log: Path
    """Everything that the server has printed."""
    process: subprocess.Popen

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def request(self, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None):
        """Sends the token, and returns the status and the parsed reply."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            data = None if body is None else json.dumps(body)
            connection.request(method, path, data, {"Authorization": f"Bearer {self.token}", **(headers or {})})
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()

    def wait_until(self, *states: str) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if self.request("GET", "/v1/health")[1]["state"] in states:
                    return
            except ConnectionError:
                pass
            time.sleep(0.05)
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(
    home: Path,
    port: int | None = None,
    command: Sequence[str | Path] = COMMAND,
    env: Mapping[str, str] | None = None,
    wait_for: Sequence[str] = ("ready",),
) -> Iterator[LiveServer]:
    port = port or free_port()
    env = {**os.environ, "PRISM_LOCAL_HOME": str(home), **(env or {})}
    token = subprocess.check_output([*command, "token"], env=env, text=True).strip()
    log = home.with_name(f"{home.name}-{port}.log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "serve", "--port", str(port)],
            env=env,
            cwd=home,
            stdout=output,
            stderr=subprocess.STDOUT,
            # A shell starts background jobs with Ctrl+C ignored, and children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        server = LiveServer(port, token, home, log, process)
        server.wait_until(*wait_for)
        yield server
    finally:
        process.terminate()
        process.wait()
