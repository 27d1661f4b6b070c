"""Names an article's outlet and gives its lean: the user's own, or else a published rating from `outlets.tsv`.

`prism-train outlets` makes that table. Its ratings are looked up and never stored, so none passes for the user's own.
"""

import csv
import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from prism_local.inputs.copies import host_of
from prism_local.inputs.lean import LeanColumn, lean_name

TABLE = Path(__file__).with_name("outlets.tsv")
YOU = "you"
"""The `rater` of the user's own labels."""

_LEANS = LeanColumn(None, 1.0)
_DOMAIN = re.compile(r"(?:https?://)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:/\S*)?", re.IGNORECASE)

Side = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Rating:
    outlet: str | None
    """Its name to show. Only the user's label on an article with no address and no outlet has none."""
    lean: float
    """From -1 (left) to 1 (right)."""
    rater: str = YOU
    """Whose rating it is: `YOU`, "AllSides" or "Ground News"."""
    date: str | None = None
    """When a published rating was collected, as a year or a year and month."""

    @property
    def side(self) -> Side:
        return "left" if self.lean <= -0.25 else "right" if self.lean >= 0.25 else "center"

    @property
    def credit(self) -> str:
        """Such as "Ground News, 2025"."""
        return "your rating" if self.rater == YOU else f"{self.rater}, {(self.date or '')[:4]}"

    def shown(self) -> dict[str, Any]:
        """As replies give it."""
        words = {"lean_name": lean_name(self.lean), "side": self.side, "credit": self.credit, "label": describe(self)}
        return vars(self) | words


def describe(rating: Rating | None) -> str:
    """Such as "lean left (Ground News, 2025)", "right (your rating)" or "unrated"."""
    return f"{lean_name(rating.lean)} ({rating.credit})" if rating else "unrated"


def rate(
    url: str | None = None, name: str | None = None, own: Mapping[str, float] | None = None, label: float | None = None
) -> Rating | None:
    """By an address or a domain, or by the outlet's name. None means unrated.

    The user's `label` on the article wins, then their `own` table of domains, then the shipped table.
    """
    domains = list(outlet_domains(url, name))
    if label is None and own:
        label = next((own[domain] for domain in domains if domain in own), None)
    if label is not None:
        return Rating(outlet_name(url, name), label)
    return next((_ratings()[domain] for domain in domains if domain in _ratings()), None)


def outlet_name(url: str | None = None, name: str | None = None) -> str | None:
    """The table's name for it, so that each outlet has one; else the name given, or the address's host."""
    rating = rate(url, name)
    return rating.outlet if rating else name or host_of(url) or None


def outlet_domains(url: str | None, name: str | None) -> Iterator[str]:
    """Those that a table may list the outlet under, the narrowest first.

    A name counts only without an address, as names recur: the "ABC News" at abc.net.au is not the American one.
    """
    if not host_of(url) and name:
        url = name if _DOMAIN.fullmatch(name.strip()) else _domains_by_name().get(_name_key(name))
    for domain in domains_of(url):
        yield domain
        if domain in _main_domains():
            yield _main_domains()[domain]


def domains_of(url: str | None) -> Iterator[str]:
    """The host, and each domain that it is under."""
    host = host_of(url and url.strip()).removesuffix(".")
    while host:
        yield host
        host = host.partition(".")[2]


@functools.cache
def shipped_rows() -> list[dict[str, str]]:
    with TABLE.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@functools.cache
def _ratings() -> dict[str, Rating]:
    return {
        row["domain"]: Rating(row["name"], _LEANS.read(row["rating"]) or 0.0, row["rater"], row["date"])
        for row in shipped_rows()
    }


@functools.cache
def _main_domains() -> dict[str, str]:
    """By an outlet's other domains, such as bbc.co.uk."""
    rows = shipped_rows()
    return {other: row["domain"] for row in rows for other in row["also"].split("|") if _DOMAIN.fullmatch(other)}


@functools.cache
def _domains_by_name() -> dict[str, str]:
    rows = shipped_rows()
    return {_name_key(name): row["domain"] for row in rows for name in (row["name"], *row["also"].split("|")) if name}


def _name_key(name: str) -> str:
    return re.sub(r"^the\b|[\W_]", "", name.strip().casefold())
