"""Checks the body of `POST /v1/analyze`, so that a bad request is refused before it waits for a turn."""

import json
from dataclasses import dataclass, fields
from typing import Any

from prism_local.analyzer import SENSITIVITIES
from prism_local.errors import InputError
from prism_local.extraction import check_markup_size
from prism_models.runtime.surrogates import replace_surrogates


@dataclass(frozen=True)
class Submission:
    text: str | None = None
    html: str | None = None
    title: str | None = None
    url: str | None = None
    sensitivity: str = "balanced"
    stance: bool = True


def read_object(body: bytes) -> dict[str, Any]:
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise InputError('The body is not a JSON object. Send one in UTF-8, such as {"text": "..."}.')
    return sent


def read_submission(body: bytes) -> Submission:
    sent = read_object(body)
    given = {field.name: sent[field.name] for field in fields(Submission) if sent.get(field.name) is not None}
    for name, value in given.items():
        kind, wanted = (bool, "true or false") if name == "stance" else (str, "a string")
        if not isinstance(value, kind):
            raise InputError(f"`{name}` must be {wanted}.")
    if ("text" in given) == ("html" in given):
        raise InputError("Send either `text` or `html`.")
    if "title" in given:  # A page's script can cut its title in the middle of an emoji.
        given["title"] = replace_surrogates(given["title"])
    submission = Submission(**given)
    if not (submission.text or submission.html or "").strip():
        raise InputError("There is nothing to analyse. Send some `text` or `html`.")
    if submission.sensitivity not in SENSITIVITIES:
        raise InputError(f"`sensitivity` must be one of {', '.join(SENSITIVITIES)}.")
    check_markup_size(submission.html or "")
    return submission
