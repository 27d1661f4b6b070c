"""The library's stories."""

from prism_local.library.articles import Article
from prism_local.library.store import MAX_ID, Library


def story_articles(library: Library, story: int) -> list[Article]:
    """In the order in which they arrived. Empty if there is no such story."""
    rows = library.db.execute("SELECT id FROM placements WHERE story = ? ORDER BY id", [min(max(story, 0), MAX_ID)])
    return library.get([id for (id,) in rows.fetchall()])
