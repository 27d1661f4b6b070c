"""An article as it was read from anywhere, within the limits and fit to store."""

from dataclasses import dataclass

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import Quotations
from prism_local.text.document import MAX_TEXT_CHARS
from prism_models.runtime.surrogates import replace_surrogates

MAX_TITLE_CHARS = 500
MAX_URL_CHARS = 4096


def storable(text: str) -> str:
    """SQLite's text functions stop at a NUL."""
    return replace_surrogates(text).replace("\0", "\ufffd")


@dataclass
class NewArticle:
    text: str
    title: str | None = None
    url: str | None = None
    lean: float | None = None
    date: str | None = None
    outlet: str | None = None
    quotations: Quotations = ()

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise InputError("The text is empty. Give the text of an article.")
        if len(self.text) > MAX_TEXT_CHARS:
            raise TooLargeError(f"The text has {len(self.text):,} characters; the limit is {MAX_TEXT_CHARS:,}.")
        if len(self.url or "") > MAX_URL_CHARS:
            raise TooLargeError(f"The address is longer than the limit of {MAX_URL_CHARS:,} characters.")
        self.text = storable(self.text).strip()
        self.title, self.outlet = _name(self.title), _name(self.outlet)
        self.url = storable(self.url or "").strip() or None
        self.date = storable(self.date or "").strip() or None


def _name(text: str | None) -> str | None:
    return " ".join(storable(text or "").split())[:MAX_TITLE_CHARS] or None
