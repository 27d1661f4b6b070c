"""Lists the library's stories, with the sides of the outlets that covered each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any

from prism_local.library.articles import Article
from prism_local.library.likeness import day_of
from prism_local.library.placing import unplaced
from prism_local.library.store import MAX_ID, Library

COVERAGE = ("left", "center", "right", "unrated")
REPORTED_ARTICLES = 200
"""The most that the story report compares."""
_SHOWN = ("id", "title", "url", "date", "outlet_name", "rating")


def story_articles(library: Library, story: int) -> list[Article]:
    """In the order in which they arrived. Empty if there is no such story."""
    rows = library.db.execute("SELECT id FROM placements WHERE story = ? ORDER BY id", [min(max(story, 0), MAX_ID)])
    return library.get([id for (id,) in rows.fetchall()])


def story_of(library: Library, article: int) -> int | None:
    """None while the article waits to be placed."""
    rows = library.db.execute("SELECT story FROM placements WHERE id = ?", [article]).fetchall()
    return rows[0][0] if rows else None


def list_stories(
    library: Library, at_least: int = 1, one_sided: bool = False, limit: int | None = None, offset: int = 0
) -> dict[str, Any]:
    """The reply of `GET /v1/library/stories`: the latest first, and of one day the largest."""
    query = """SELECT story FROM placements GROUP BY story HAVING count(*) >= ?
        ORDER BY max(listed) DESC, count(*) DESC, story DESC"""
    ids = [id for (id,) in library.db.execute(query, [max(at_least, 2) if one_sided else at_least]).fetchall()]
    if one_sided:
        rest = islice((story for story in _described(library, ids) if story["one_sided"]), offset, None)
    else:
        rest = islice(_described(library, ids[offset:]), None)
    stories = list(islice(rest, limit))
    return {"stories": stories, "more": next(rest, None) is not None, "pending": unplaced(library)}


def describe_story(library: Library, story: int) -> dict[str, Any] | None:
    if not (articles := story_articles(library, story)):
        return None
    listed = [article.listed() for article in articles]
    outlets = _coverage(listed)
    days = [day for article in articles if (day := day_of(article.date, article.url))]
    first, last = (date.fromordinal(end(days)).isoformat() if days else None for end in (min, max))
    return {
        "id": story,
        "title": _title(listed),
        "first_date": first,
        "last_date": last,
        "outlets": outlets,
        "one_sided": _only_side(outlets),
        "report": report_path([article.id for article in articles], story),
        "articles": [{name: article[name] for name in _SHOWN} for article in listed],
    }


def report_path(articles: Sequence[int], story: int | None = None) -> str | None:
    """Where the server shows the story report on these articles. Pass `story` if they are the whole of one."""
    if len(articles) < 2:
        return None
    if story and len(articles) <= REPORTED_ARTICLES:
        return f"/compare?story={story}"
    return f"/compare?articles={','.join(map(str, articles[-REPORTED_ARTICLES:]))}"


def _described(library: Library, ids: Sequence[int]) -> Iterator[dict[str, Any]]:
    return filter(None, (describe_story(library, id) for id in ids))


def _side(article: dict[str, Any]) -> str:
    return article["rating"]["side"] if article["rating"] else "unrated"


def _coverage(articles: Sequence[dict[str, Any]]) -> dict[str, int]:
    """Outlets, not articles. An article that names no outlet counts as one."""
    outlets = {(article["outlet_name"] or article["id"], _side(article)) for article in articles}
    counts = Counter(side for _, side in outlets)
    return {side: counts[side] for side in COVERAGE}


def _only_side(outlets: dict[str, int]) -> str | None:
    """One outlet is no side, and nor are a few among many of which nothing is known."""
    for side in ("left", "right"):
        if outlets[side] + outlets["unrated"] == sum(outlets.values()) and outlets[side] > max(1, outlets["unrated"]):
            return side
    return None


def _title(articles: Sequence[dict[str, Any]]) -> str:
    """The first headline of an outlet of the center, or else of any."""
    first = min(articles, key=lambda article: (not article["title"], _side(article) != "center"))
    return first["title"] or first["excerpt"]
