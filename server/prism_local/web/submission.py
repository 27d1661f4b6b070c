"""Checks the bodies of requests, so that a bad one is refused before it waits for a turn."""

import json
from dataclasses import dataclass
from typing import Annotated

from prism_local.analyzer import SENSITIVITIES
from prism_local.errors import InputError
from prism_local.extraction import check_markup_size
from prism_local.report import Span
from prism_models.runtime.surrogates import replace_surrogates
from prism_models.runtime.validation import Record, fault, one_of, validated

Flag = Annotated[bool, fault("`{}` must be true or false.")]
_String = Annotated[str | None, fault("`{}` must be a string.")]
_Sensitivity = Annotated[str, one_of(SENSITIVITIES)]


@dataclass
class Submission:
    """An article, as `POST /v1/analyze` takes it."""

    text: _String = None
    html: _String = None
    title: _String = None
    url: _String = None
    sensitivity: _Sensitivity = "balanced"
    stance: Flag = True
    quotations: Annotated[tuple[Span, ...], fault("`{}` must be a list of objects with a `start` and an `end`.")] = ()
    first: Annotated[int | None, fault("`{}` must be a whole number of sentences.")] = None

    def __post_init__(self) -> None:
        if (self.text is None) == (self.html is None):
            raise InputError("Send either `text` or `html`.")
        if not (self.text or self.html or "").strip():
            raise InputError("There is nothing to analyse. Send some `text` or `html`.")
        check_markup_size(self.html or "")
        # A page's script can cut its title in the middle of an emoji.
        self.title = self.title and replace_surrogates(self.title)

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(span.start, span.end) for span in self.quotations]


def read_body(body: bytes, kind: type[Record]) -> Record:
    try:
        sent = json.loads(body)  # msgspec's own parser refuses half of a surrogate pair, which a page can hold.
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise InputError('The body is not a JSON object. Send one in UTF-8, such as {"text": "..."}.')
    return validated(sent, kind, InputError)
