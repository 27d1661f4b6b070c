"""An article on its way into the library, and one that is stored."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from prism_local.analyzer import MAX_TEXT_CHARS
from prism_local.errors import InputError, TooLargeError
from prism_local.library.lean import NAMES

MAX_TITLE_CHARS = 500
MAX_URL_CHARS = 4096
EXCERPT_CHARS = 240

Source = Literal["import", "feed", "saved", "history"]
"""How an article came: by `library add`, from a feed, on the reader's request, or by being read with history on."""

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


@dataclass(frozen=True)
class Article:
    id: int
    title: str | None
    url: str | None
    date: str | None
    """When it was published, as its source wrote it."""
    lean: float | None
    """The user's label, from -1 to 1: its own, or else its domain's. Never a model's estimate."""
    source: Source
    added_at: str
    read_at: str | None
    text: str

    @property
    def excerpt(self) -> str:
        start = " ".join(self.text[: 4 * EXCERPT_CHARS].split())
        if self.title and self.text.startswith(f"{self.title}\n"):
            start = start.removeprefix(self.title).lstrip()
        return start if len(start) <= EXCERPT_CHARS else start[:EXCERPT_CHARS].rsplit(" ", 1)[0] + "…"

    def listed(self) -> dict[str, Any]:
        """With an excerpt in place of the text."""
        return {name: value for name, value in vars(self).items() if name != "text"} | {"excerpt": self.excerpt}

    def exported(self) -> dict[str, Any]:
        """With the lean in words where it has a name, which `library add` reads back with no doubt of the scale."""
        return vars(self) | {"lean": None if self.lean is None else NAMES.get(self.lean, self.lean)}
