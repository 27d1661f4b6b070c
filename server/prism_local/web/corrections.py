"""The routes behind "I disagree" and its undo."""

from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, request

from prism_local.errors import InputError, TooLargeError
from prism_local.userdata.corrections import Correction, Verdict, delete_correction, save_correction
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import read_body
from prism_models.runtime.surrogates import find_surrogate

MAX_CORRECTION_CHARS = 100_000


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("corrections", __name__)

    @blueprint.post("/v1/corrections")
    def add() -> dict[str, Any]:
        correction = _as_correction(read_body(request.get_data(cache=False), Verdict))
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


def _as_correction(sent: Verdict) -> Correction:
    texts = {name: "".join(getattr(sent, name)) for name in ("text", "before", "after", "model_version")}
    if sum(map(len, texts.values())) > MAX_CORRECTION_CHARS:
        raise TooLargeError(f"The sentence and its context are above the limit of {MAX_CORRECTION_CHARS:,} characters.")
    for name, text in texts.items():
        if find_surrogate(text) is not None:  # It could be stored, and never exported as UTF-8.
            raise InputError(f"`{name}` has half of a surrogate pair. Remove it.")
    return Correction(**vars(sent), created=datetime.now(UTC).isoformat())
