"""An article that is stored."""

from dataclasses import dataclass
from typing import Any, Literal

from prism_local.extraction import Quotations
from prism_local.inputs.lean import NAMES, lean_name
from prism_local.inputs.outlets import Rating, outlet_name, rate

EXCERPT_CHARS = 240
EXPORT_VERSION = 2

Source = Literal["import", "feed", "saved", "history"]
"""How an article came: by `library add`, from a feed, on the reader's request, or by being read with history on."""


@dataclass(frozen=True)
class Article:
    id: int
    title: str | None
    url: str | None
    date: str | None
    """When it was published, as its source wrote it."""
    lean: float | None
    """The user's label, from -1 to 1: its own, or else its domain's. Never an estimate or a published rating."""
    source: Source
    added_at: str
    read_at: str | None
    text: str
    outlet: str | None
    """Its name, where a table or an export gave one."""
    quotations: Quotations
    lean_from_domain: bool

    @property
    def rating(self) -> Rating | None:
        """The user's label, or else the published rating of its outlet, with whose it is."""
        return rate(self.url, self.outlet, label=self.lean)

    @property
    def excerpt(self) -> str:
        start = " ".join(self.text[: 4 * EXCERPT_CHARS].split())
        if self.title and self.text.startswith(f"{self.title}\n"):
            start = start.removeprefix(self.title).lstrip()
        return start if len(start) <= EXCERPT_CHARS else start[:EXCERPT_CHARS].rsplit(" ", 1)[0] + "…"

    def listed(self) -> dict[str, Any]:
        """With an excerpt in place of the text, and the lean in words too."""
        shown = {
            "excerpt": self.excerpt,
            "lean_name": None if self.lean is None else lean_name(self.lean),
            "outlet_name": outlet_name(self.url, self.outlet),
            "rating": self.rating.shown() if self.rating else None,
        }
        return {name: value for name, value in vars(self).items() if name not in ("text", "quotations")} | shown

    def exported(self) -> dict[str, Any]:
        """With the lean in words where it has a name. Any other is a number from -1 to 1."""
        lean = None if self.lean is None else NAMES.get(self.lean, self.lean)
        return vars(self) | {"lean": lean, "version": EXPORT_VERSION}
