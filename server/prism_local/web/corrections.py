"""The routes behind "I disagree" and its undo."""

from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, request

from prism_local.errors import InputError, TooLargeError
from prism_local.userdata.corrections import UNBIASED, Correction, delete_correction, save_correction
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import read_object
from prism_models.hierbias.model import TYPES
from prism_models.runtime.surrogates import find_surrogate

MAX_CORRECTION_CHARS = 100_000


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("corrections", __name__)

    @blueprint.post("/v1/corrections")
    def add() -> dict[str, Any]:
        correction = _read_correction(read_object(request.get_data(cache=False)))
        try:
            save_correction(correction)
        except OSError as error:
            advice = "Check the free space and the permissions of the data folder."
            raise Refusal(507, "not_saved", f"The correction was not saved: {error.strerror}. {advice}") from error
        return {"id": correction.id}

    @blueprint.delete("/v1/corrections/<id>")
    def delete(id: str) -> dict[str, Any]:
        """Succeeds when it is gone already, so that a request can be repeated."""
        delete_correction(id)
        return {}

    return blueprint


def _read_correction(sent: dict[str, Any]) -> Correction:
    for name in ("text", "model_version"):
        if not _is_text(sent.get(name)):
            raise InputError(f"`{name}` must be a string that is not empty.")
    for name in ("before", "after"):
        if not isinstance(sent.setdefault(name, []), list) or not all(map(_is_text, sent[name])):
            raise InputError(f"`{name}` must be a list of sentences.")
    for name, choices in (("label", (UNBIASED, *TYPES)), ("model_type", TYPES)):
        if sent.get(name) not in choices:
            raise InputError(f"`{name}` must be one of {', '.join(choices)}.")
    if type(sent.get("model_bias")) not in (int, float) or not 0 <= sent["model_bias"] <= 1:
        raise InputError("`model_bias` must be a number from 0 to 1.")
    if sum(map(len, [sent["text"], sent["model_version"], *sent["before"], *sent["after"]])) > MAX_CORRECTION_CHARS:
        raise TooLargeError(f"The sentence and its context are above the limit of {MAX_CORRECTION_CHARS:,} characters.")
    names = ("text", "before", "after", "label", "model_type", "model_bias", "model_version")
    return Correction(**{name: sent[name] for name in names}, created=datetime.now(UTC).isoformat())


def _is_text(value: Any) -> bool:
    """Half of a surrogate pair could be stored, and never exported as UTF-8."""
    return isinstance(value, str) and bool(value.strip()) and find_surrogate(value) is None
