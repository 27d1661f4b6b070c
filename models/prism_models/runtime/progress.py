"""How far this process has come in getting its models, for the terminal and for whoever asks the server."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tqdm import tqdm

LOG_INTERVAL_S = 30
"""Between updates when standard error is a file, which keeps them all."""


@dataclass(frozen=True)
class Progress:
    step: str
    done: int | None = None
    total: int | None = None
    """In bytes, as is `done`."""


_LOADING = Progress("Loading the models")
_current = _LOADING


def current_progress() -> Progress:
    return _current


def redraw_interval() -> float:
    """The seconds between two drawings of a bar."""
    return 0.1 if sys.stderr.isatty() else LOG_INTERVAL_S


@contextmanager
def doing(step: str) -> Iterator[None]:
    _publish(Progress(step))
    try:
        yield
    finally:
        _publish(_LOADING)


@contextmanager
def counting(step: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], None]]:
    """A step with a bar. Yields a function to tell how many bytes are done. The count never falls or passes `total`."""
    interval = redraw_interval()
    with (
        doing(step),
        tqdm(desc=step, total=total, initial=done, unit="B", unit_scale=True, mininterval=interval, miniters=1) as bar,
    ):

        def reach(reached: int) -> None:
            nonlocal done
            before, done = done, max(done, min(reached, total or reached))
            bar.update(done - before)
            _publish(Progress(step, done, total))

        reach(done)
        yield reach


def _publish(progress: Progress) -> None:
    global _current
    _current = progress
