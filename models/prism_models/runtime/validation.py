"""Checks parsed JSON against a dataclass's annotations, with msgspec, and words the fault for a user."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, fields
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args, get_origin

import msgspec

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


def fault(message: str, **constraints: Any) -> msgspec.Meta:
    """Annotates a field with msgspec's constraints, and with what to say of a bad value. `{}` stands for its name."""
    return msgspec.Meta(description=message, **constraints)


def one_of(choices: Sequence[str]) -> msgspec.Meta:
    return fault(f"`{{}}` must be one of {', '.join(choices)}.", pattern=rf"^(?:{'|'.join(map(re.escape, choices))})\Z")


def validated(
    given: Mapping[str, Any], kind: type[Record], error: Callable[[str], Exception], strict: bool = True
) -> Record:
    """Null counts as absent, and unknown fields are ignored. The error names the field, and never quotes its value.

    Without `strict`, a number may be written in quotes.
    """
    present = {name: value for name, value in given.items() if value is not None}
    try:
        return msgspec.convert(present, kind, strict=strict)
    except (msgspec.ValidationError, UnicodeError):
        for field in fields(kind):
            optional = field.default is not MISSING or field.default_factory is not MISSING
            if not (_fits(present[field.name], field.type, strict) if field.name in present else optional):
                raise error(_message(field.type).format(field.name)) from None
        raise


def _fits(value: object, annotation: Any, strict: bool) -> bool:
    try:
        msgspec.convert(value, annotation, strict=strict)
    except (msgspec.ValidationError, UnicodeError):
        return False
    return True


def _message(annotation: Any) -> str:
    return get_args(annotation)[-1].description if get_origin(annotation) is Annotated else "`{}` is missing or wrong."
