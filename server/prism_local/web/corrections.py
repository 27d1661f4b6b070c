"""The routes behind "I disagree", its undo, and remembering it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any

from flask import Blueprint, request

from prism_local.errors import InputError, TooLargeError
from prism_local.userdata.corrections import Correction, Verdict, delete_correction, find_corrections, save_correction
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import read_body
from prism_models.runtime.surrogates import find_surrogate
from prism_models.runtime.validation import fault

MAX_CORRECTION_CHARS = 100_000


@dataclass
class Lookup:
    sentences: Annotated[list[str], fault("`{}` must be a list of sentences.")]
    headline: Annotated[str | None, fault("`{}` must be a string.")] = None


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("corrections", __name__)

    @blueprint.post("/v1/corrections")
    def add() -> dict[str, Any]:
        correction = _as_correction(read_body(request.get_data(cache=False), Verdict))
        try:
            stored = save_correction(correction)
        except OSError as error:
            advice = "Check the free space and the permissions of the data folder."
            raise Refusal(507, "not_saved", f"The correction was not saved: {error.strerror}. {advice}") from error
        return _described(stored)

    @blueprint.post("/v1/corrections/lookup")
    def look_up() -> dict[str, Any]:
        """A POST, so that the text is in no address. Nothing of it is kept."""
        sent = read_body(request.get_data(cache=False), Lookup)
        found = find_corrections(sent.sentences, sent.headline)
        return {
            "corrections": [
                {"index": index, **_described(each), "before": each.before, "after": each.after}
                for index, each in found
            ]
        }

    @blueprint.delete("/v1/corrections/<id>")
    def delete(id: str) -> dict[str, Any]:
        """Succeeds when it is gone already, so that a request can be repeated."""
        delete_correction(id)
        return {}

    return blueprint


def _described(correction: Correction) -> dict[str, Any]:
    return {"id": correction.id, "label": correction.label, "earlier": [each.label for each in correction.earlier]}


def _as_correction(sent: Verdict) -> Correction:
    texts = {name: "".join(getattr(sent, name)) for name in ("text", "before", "after", "model_version")}
    if sum(map(len, texts.values())) > MAX_CORRECTION_CHARS:
        raise TooLargeError(f"The sentence and its context are above the limit of {MAX_CORRECTION_CHARS:,} characters.")
    for name, text in texts.items():
        if find_surrogate(text) is not None:  # It could be stored, and never exported as UTF-8.
            raise InputError(f"`{name}` has half of a surrogate pair. Remove it.")
    return Correction(**vars(sent), created=datetime.now(UTC).isoformat())
