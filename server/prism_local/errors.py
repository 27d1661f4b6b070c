"""Failures caused by what a caller passed in. Click and Flask each translate them in one place."""

from collections.abc import Iterator
from contextlib import contextmanager

from prism_models.errors import PrismError

__all__ = ["InputError", "PrismError", "TooLargeError", "needs_extra"]


class InputError(PrismError):
    """The input is empty, malformed or unreadable."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Says how to install an optional library that is missing. Put the imports inside it."""
    try:
        yield
    except ImportError as error:
        raise PrismError(f'{purpose} needs {error.name}. Run `pip install ".[{extra}]"` in the checkout.') from error
