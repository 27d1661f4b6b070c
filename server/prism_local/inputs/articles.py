"""An article as it was read from anywhere, within the limits and fit to store."""

import re
from dataclasses import dataclass

from prism_local.analyzer import MAX_TEXT_CHARS
from prism_local.errors import InputError, TooLargeError

MAX_TITLE_CHARS = 500
MAX_URL_CHARS = 4096

# SQLite's text functions stop at a NUL, and neither it nor a tokenizer takes half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


@dataclass
class NewArticle:
    text: str
    title: str | None = None
    url: str | None = None
    lean: float | None = None
    date: str | None = None

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise InputError("The text is empty. Give the text of an article.")
        if len(self.text) > MAX_TEXT_CHARS:
            raise TooLargeError(f"The text has {len(self.text):,} characters; the limit is {MAX_TEXT_CHARS:,}.")
        if len(self.url or "") > MAX_URL_CHARS:
            raise TooLargeError(f"The address is longer than the limit of {MAX_URL_CHARS:,} characters.")
        self.text = storable(self.text).strip()
        self.title = " ".join(storable(self.title or "").split())[:MAX_TITLE_CHARS] or None
        self.url = storable(self.url or "").strip() or None
        self.date = storable(self.date or "").strip() or None
