"""Runs the application under waitress, on loopback only."""

import errno
import logging
import os
import select
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from prism_local.errors import PrismError
from prism_local.web.refusals import MAX_BODY_BYTES, Refusal
from prism_local.web.service import MAX_ADMITTED

SPARE_THREADS = 4
"""For the health check, the page and refusals, while every admitted analysis holds a thread."""
MAX_IDLE_CONNECTIONS = 100
"""Past this, each new connection closes the one that has been silent longest."""
MAX_CONNECTIONS = 200
"""Past this, waitress accepts none. macOS allows a process 256 open files."""
DRAIN_IDLE_S = 0.5
DRAIN_LIMIT_S = 5


def bind(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "is in use, perhaps by another prism-local. Stop that program, or choose"
        else:
            cause = f"cannot be opened ({os.strerror(error.errno or 0)}). Choose"
        raise PrismError(f"Port {port} {cause} another port with --port.") from error


def serve_in_background(app: Flask, listening: socket.socket) -> threading.Thread:
    # Its messages quote request paths, and its warnings about queue depth describe normal use.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    server = create_server(
        app,
        sockets=[listening],
        ident="prism-local",
        threads=MAX_ADMITTED + SPARE_THREADS,
        connection_limit=MAX_CONNECTIONS,
        channel_request_lookahead=1,  # Only by reading on does waitress notice that a client has gone.
        max_request_body_size=MAX_BODY_BYTES,
        # Past these sizes waitress would spill articles into temporary files.
        inbuf_overflow=2 * MAX_BODY_BYTES,
        outbuf_overflow=2 * MAX_BODY_BYTES,
    )
    server.channel_class = _Channel
    thread = threading.Thread(target=server.run, name="waitress", daemon=True)
    thread.start()
    return thread


class _JsonErrorTask(ErrorTask):
    """Answers in JSON what waitress refuses before Flask sees it."""

    def execute(self) -> None:
        error = self.request.error
        response = Refusal.from_status(error.code, error.reason).to_response()
        self.status = response.status
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(response.data)
        self.write(response.data)
        if error.code == 413:
            _drain(self.channel.socket)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        idle = [channel for channel in self.server.active_channels.values() if not channel.requests]
        if len(idle) > MAX_IDLE_CONNECTIONS:
            min(idle, key=lambda channel: channel.last_activity).handle_close()

    def readable(self) -> bool:
        """What follows a refused request is left to `_drain`."""
        return super().readable() and not any(request.error for request in self.requests[:1])


def _drain(connection: socket.socket) -> None:
    """Discards the rest of an upload. Closing on unread data resets the connection, and the client loses the reply."""
    deadline = time.monotonic() + DRAIN_LIMIT_S
    with suppress(OSError, ValueError, TypeError):  # waitress may close the socket, and forget it, at any moment
        while time.monotonic() < deadline and select.select([connection], [], [], DRAIN_IDLE_S)[0]:
            if not connection.recv(1 << 20):
                return
