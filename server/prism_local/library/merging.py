"""What becomes of a stored article when it arrives again."""

from dataclasses import replace
from typing import NamedTuple

from prism_local.inputs.articles import NewArticle
from prism_local.inputs.copies import address_key, digest
from prism_local.library.articles import Source


class Arrival(NamedTuple):
    article: NewArticle
    source: Source
    added_at: str
    read_at: str | None


def merged(stored: Arrival, new: Arrival, revise: bool) -> Arrival:
    """It gains a lean and what it lacked. With `revise`, the newer text and title at its address replace its own."""
    old, article = stored.article, new.article
    # What the user has asked to keep must outlive `delete_history` and `drop_old`, and a saved article stays one.
    is_asked_for = new.source == "saved" or (stored.source, new.source) == ("feed", "import")
    source = new.source if stored.source == "history" or is_asked_for else stored.source
    kept = stored._replace(source=source, read_at=stored.read_at or new.read_at)
    if new.source == "history" and source != "history":  # Reading may leave nothing that `delete_history` would spare.
        return kept
    is_revised = revise and bool(article.url) and address_key(article.url) == address_key(old.url)
    if is_revised and digest(article.text) != digest(old.text):
        old = replace(old, text=article.text, quotations=())
    return kept._replace(
        article=NewArticle(
            old.text,
            (is_revised and article.title) or old.title or article.title,
            old.url or article.url,
            old.lean if article.lean is None else article.lean,
            old.date or article.date,
            old.outlet or article.outlet,
            old.quotations or (article.quotations if article.text == old.text else ()),
        )
    )
