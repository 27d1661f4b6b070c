"""Finds which column holds what, by its usual names or by the one that the user gave."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from prism_local.errors import InputError
from prism_local.inputs.tables.records import Layout, filled

HEADER_ROWS = 20
"""How far down a table its header may lie, below titles and notes."""

USUAL_NAMES = {
    "text": ("text", "articletext", "fulltext", "maintext", "bodytext", "content", "body", "article", "sentence"),
    "html": ("html", "rawhtml", "markup"),
    "id": ("id", "articleid", "docid", "documentid", "uuid", "guid"),
    "title": ("title", "headline"),
    "url": ("url", "link"),
    "lean": ("lean", "leaning", "bias", "label"),
    "date": ("date", "published", "publishedat", "publisheddate", "publishdate", "datepublished", "pubdate"),
    "outlet": ("outlet", "publication", "publisher", "newspaper", "sourcename"),
}
"""In order of preference, as `_plain` spells them."""

_VAGUE_LEANS = ("bias", "label")
"""Corpora also give these names to how biased a text is, to its sentiment and to its subject."""
_REPORTED = ("text", "html", "id", "title", "url")
_MAX_LISTED_CHARS = 300
_MAX_NAME_CHARS = 100
_SENTENCE = re.compile(r"(?:\S+ ){3}.*[.!?][\"'”’]?$")


@dataclass(frozen=True)
class Columns:
    """The names of the columns that have no usual one."""

    text: str | None = None
    html: str | None = None
    id: str | None = None
    title: str | None = None
    url: str | None = None
    lean: str | None = None
    date: str | None = None
    outlet: str | None = None
    keeps_own: bool = False
    """Whether rows carry the columns that a report does not repeat."""

    def layout(self, header: Sequence[Any]) -> Layout:
        fields = self.locate(header)
        reported = {fields.get(field) for field in _REPORTED}
        own: dict[str, int] = {}
        for at, cell in enumerate(header if self.keeps_own else ()):
            name = str(cell).strip() if _plain(cell) else f"column {at + 1}"
            while name in own:
                name += f" ({at + 1})"
            if at not in reported:
                own[name] = at
        unnamed = frozenset(name for name, at in own.items() if not _plain(header[at]))
        lean = str(header[fields["lean"]]).strip() if "lean" in fields and not self.lean else None
        return Layout(fields, own, unnamed, lean if _plain(lean) in _VAGUE_LEANS else None)

    def locate(self, header: Sequence[Any]) -> dict[str, int]:
        """The position of each field that `header` has."""
        plain = [_plain(cell) for cell in header]
        given = {field: _plain(name) for field in USUAL_NAMES if (name := getattr(self, field))}
        found = {field: plain.index(name) for field, name in given.items() if name in plain}
        settled = {*given, "text", "html"} if given.keys() & {"text", "html"} else given
        for field, names in USUAL_NAMES.items():
            if field not in settled:
                for name in [name for name in names if name in plain and name not in given.values()][:1]:
                    found[field] = plain.index(name)
        return found

    def finds_text(self, header: Sequence[Any]) -> bool:
        return bool(self.locate(header).keys() & {"text", "html"})

    def rank(self, row: Sequence[Any]) -> tuple[int, bool]:
        """The header is the first row that names the most fields, the text among them. A title fills only one cell."""
        # A row of data can hold a usual name, such as "article" in a column of types. Its prose gives it away.
        has_prose = any(map(_is_prose, row))
        if not self.finds_text(row) or (has_prose and not (self.text or self.html)):
            return 0, False
        return len(self.locate(row)), filled(row) > 1 and not has_prose

    def check(self, label: str, header: Sequence[Any], require: Iterable[str]) -> None:
        """Refuses a header that lacks the text, a required field or a column that the user named."""
        found = self.locate(header)
        named = [field for field in USUAL_NAMES if getattr(self, field)]
        for field in (*named, *([] if "html" in found else ["text"]), *require):
            if field not in found:
                listed = ", ".join(str(cell).strip() for cell in header if _plain(cell))[:_MAX_LISTED_CHARS]
                raise InputError(
                    f"{label} has no `{getattr(self, field) or field}` column; it has: {listed or 'none'}. "
                    f"Name the right one with --{field}-column."
                )
        plain = [_plain(cell) for cell in header]
        for field in ("text", "html", *require):
            if field in found and plain.count(plain[found[field]]) > 1:
                raise InputError(f"{label} has more than one `{header[found[field]]}` column. Rename all but one.")


def _is_prose(cell: Any) -> bool:
    return isinstance(cell, str) and (len(cell) > _MAX_NAME_CHARS or bool(_SENTENCE.search(cell.strip())))


def _plain(name: Any) -> str:
    """Makes one name of Article Text, article_text and articleText."""
    return "" if name is None else re.sub(r"[\s_.\-\ufeff\u200b]", "", str(name)).casefold()
