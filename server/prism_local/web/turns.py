"""The queue for the models: first come, first served, with no place kept for a client that has gone."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prism_local.web.refusals import Refusal


class Turns:
    def __init__(self, max_admitted: int, max_running: int) -> None:
        self.max_admitted, self._max_running = max_admitted, max_running
        self._running = 0
        self._waiting: dict[object, Callable[[], bool]] = {}
        """In order of arrival, each with a way to ask whether its client has gone."""
        self._changed = threading.Condition()

    @contextmanager
    def take(self, is_abandoned: Callable[[], bool]) -> Iterator[None]:
        """Waits for a turn, or refuses at once if the queue is full."""
        place = object()
        with self._changed:
            self._close_up()
            if self._running + len(self._waiting) >= self.max_admitted:
                raise Refusal(503, "busy", "The server is busy with other articles. Try again in a moment.")
            self._waiting[place] = is_abandoned
            self._changed.wait_for(lambda: place not in self._waiting or self._is_next(place))
            if self._waiting.pop(place, None) is None:
                raise Refusal(503, "busy", "The connection was closed while the request waited. Send it again.")
            self._running += 1
            self._close_up()
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._close_up()

    def _is_next(self, place: object) -> bool:
        return self._running < self._max_running and next(iter(self._waiting)) is place

    def _close_up(self) -> None:
        self._waiting = {place: is_abandoned for place, is_abandoned in self._waiting.items() if not is_abandoned()}
        self._changed.notify_all()
