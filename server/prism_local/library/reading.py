"""Counts what the user has read by topic and side."""

from typing import Any, get_args

from prism_local import report
from prism_local.analyzer import Analyzer
from prism_local.library.stances import kept_stance, stance_of
from prism_local.library.store import Library

LATEST = 500
"""How many articles the chart covers."""
READ_PER_CALL = 4
"""Stances computed in one call, so that the page can show progress and other requests get their turn."""


def reading_chart(library: Library, analyzer: Analyzer, everything: bool = False) -> dict[str, Any]:
    """Over what was read or saved, or with `everything` the imported too. Call again while any is `pending`."""
    where, order = ("true", "id") if everything else ("read_at IS NOT NULL", "read_at")
    rows = library.db.execute(f"SELECT id FROM articles WHERE {where} ORDER BY {order} DESC LIMIT ?", [LATEST])
    stances = {id: kept_stance(library, analyzer, id) for (id,) in rows.fetchall()}
    for article in library.get([id for id, stance in stances.items() if stance is None][:READ_PER_CALL]):
        stances[article.id] = stance_of(library, analyzer, article)
    known = [stance for stance in stances.values() if stance]
    topics: dict[str, dict[str, Any]] = {}
    for topic in (topic for stance in known for topic in stance.topics):
        empty = {"id": topic["id"], "name": topic["name"], "articles": 0} | dict.fromkeys(get_args(report.Stance), 0)
        counts = topics.setdefault(topic["id"], empty)
        counts["articles"] += 1
        counts[topic["stance"]] += 1
    return {
        "topics": sorted(topics.values(), key=lambda counts: (-counts["articles"], counts["name"])),
        "articles": len(known),
        "without_topic": sum(not stance.topics for stance in known),
        "pending": len(stances) - len(known),
        "total": library.db.table("articles").count_where(where),
        "models": analyzer.reported_versions,
    }
