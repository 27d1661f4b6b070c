"""Failures caused by what a caller passed in. Click and Flask each translate them in one place."""

from prism_models.errors import PrismError

__all__ = ["InputError", "PrismError", "TooLargeError"]


class InputError(PrismError):
    """The input is empty, malformed or unreadable."""


class TooLargeError(InputError):
    """The input is past a stated limit."""
