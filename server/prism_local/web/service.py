"""Shares one `Analyzer` among the request threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from prism_local.analyzer import Analyzer
from prism_local.web.refusals import Refusal

MAX_ADMITTED = 20
"""Analyses running or waiting. Each holds a request thread."""
MAX_RUNNING = 2
"""One analysis already uses every core; the second lets short articles pass a huge one."""


class Service:
    def __init__(self, analyzer: Analyzer | None = None) -> None:
        self.analyzer = analyzer
        """None while the models load."""
        self._admitted = threading.Semaphore(MAX_ADMITTED)
        self._running = threading.Semaphore(MAX_RUNNING)

    @contextmanager
    def turn(self) -> Iterator[Analyzer]:
        """Waits for a turn, or refuses at once if the models are not ready or the queue is full."""
        if self.analyzer is None:
            raise Refusal(503, "loading", "The models are still loading. Try again in a moment.")
        if not self._admitted.acquire(blocking=False):
            raise Refusal(503, "busy", "The server is busy with other articles. Try again in a moment.")
        try:
            with self._running:
                yield self.analyzer
        finally:
            self._admitted.release()
