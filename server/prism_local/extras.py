"""Says how to install an optional library that is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from prism_local.errors import PrismError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Put the imports inside it."""
    try:
        yield
    except ImportError as error:
        raise PrismError(f'{purpose} needs {error.name}. Run `pip install ".[{extra}]"` in the checkout.') from error
