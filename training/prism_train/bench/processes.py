"""Starts a checkout of the product as a user does, and reads a process's memory."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prism_models.errors import PrismError

COMMAND = (sys.executable, "-P", "-m", "prism_local")
WARM_UP = {"text": "The reckless mayor rammed through his budget. We must raise the minimum wage."}
POLL_S = 0.02


def peak_megabytes(pid: int) -> float:
    """The most that it has held in RAM; 0 once it has ended. `ru_maxrss` would count the parent's memory too."""
    return _status(pid, "VmHWM")


def resident_megabytes(pid: int) -> float:
    return _status(pid, "VmRSS")


def _status(pid: int, field: str) -> float:
    found = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[0]) * 1024 / 1e6 if found else 0


@dataclass
class Server:
    pid: int
    port: int
    token: str
    start_seconds: float = 0
    """From the command to its first report."""

    def post(self, body: Mapping[str, Any], timeout: float = 600) -> tuple[int, float]:
        """The status, and the seconds until the whole reply was read."""
        data, start = json.dumps(body), time.perf_counter()
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)) as connection:
            connection.request("POST", "/v1/analyze", data, {"Authorization": f"Bearer {self.token}"})
            response = connection.getresponse()
            response.read()
        return response.status, time.perf_counter() - start

    def seconds(self, article: Mapping[str, Any], **options: Any) -> float:
        status, seconds = self.post({**article, **options})
        if status != 200:
            raise PrismError(f"The server answered an article with status {status}.")
        return seconds


class Checkout:
    """The one that is installed, or the one in `folder`. It has its own data in `home`, and so its default pack."""

    def __init__(self, home: Path, folder: Path | None = None) -> None:
        self.env = {**os.environ, "PRISM_LOCAL_HOME": str(home)}
        if folder:
            if not (folder / "server" / "prism_local").is_dir():
                raise PrismError(f"{folder} is not a checkout of prism-local.")
            self.env["PYTHONPATH"] = os.pathsep.join(str(folder.absolute() / part) for part in ("models", "server"))
        self._token = self.run("token").strip()

    def run(self, *arguments: str) -> str:
        result = subprocess.run([*COMMAND, *arguments], env=self.env, stdout=subprocess.PIPE, text=True)
        if result.returncode:
            raise PrismError(f"`prism-local {arguments[0]}` failed, as printed above.")
        return result.stdout

    @contextmanager
    def serving(self, *options: str, first_request: Mapping[str, Any] = WARM_UP) -> Iterator[Server]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command, start = [*COMMAND, "serve", "--device", "cpu", "--port", str(port), *options], time.perf_counter()
        with subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL) as process:
            try:
                server, status = Server(process.pid, port, self._token), 503
                while status == 503 and process.poll() is None:
                    time.sleep(POLL_S)
                    with suppress(ConnectionError):
                        status, _ = server.post(first_request)
                if status != 200:
                    raise PrismError("The server did not start.")
                server.start_seconds = time.perf_counter() - start
                yield server
            finally:
                process.kill()
