"""Starts the product as a user does, and reads a process's memory."""

import http.client
import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prism_local.userdata.tokens import current_token
from prism_models.errors import PrismError

COMMAND = (sys.executable, "-m", "prism_local")
FIRST_TEXT = "The reckless mayor rammed through his budget. We need stricter gun laws."
POLL_S = 0.02


def peak_megabytes(pid: int) -> float:
    """The most that it has held in RAM; 0 once it has ended. `ru_maxrss` would count the parent's memory too."""
    found = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[0]) * 1024 / 1e6 if found else 0


@dataclass
class Server:
    pid: int
    port: int
    token: str
    start_seconds: float = 0
    """From the command to its first report."""

    def post(self, body: dict[str, Any], timeout: float = 600) -> tuple[int, float]:
        """The status, and the seconds until the whole reply was read."""
        data, start = json.dumps(body), time.perf_counter()
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)) as connection:
            connection.request("POST", "/v1/analyze", data, {"Authorization": f"Bearer {self.token}"})
            response = connection.getresponse()
            response.read()
        return response.status, time.perf_counter() - start

    def seconds(self, text: str) -> float:
        status, seconds = self.post({"text": text})
        if status != 200:
            raise PrismError(f"The server answered an article with status {status}.")
        return seconds


@contextmanager
def serving() -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, start = current_token(), time.perf_counter()
    command = [*COMMAND, "serve", "--device", "cpu", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            server, status = Server(process.pid, port, token), 503
            while status == 503 and process.poll() is None:
                time.sleep(POLL_S)
                with suppress(ConnectionError):
                    status, _ = server.post({"text": FIRST_TEXT})
            if status != 200:
                raise PrismError("The server did not start.")
            server.start_seconds = time.perf_counter() - start
            yield server
        finally:
            process.kill()
