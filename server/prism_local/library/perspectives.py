"""Finds the story that an article tells, and picks accounts of it from every side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from prism_local.analyzer import Analyzer
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.copies import address_key, is_copy, word_runs
from prism_local.language import is_foreign
from prism_local.library.articles import Article
from prism_local.library.diversify import DEFAULT_K, diversify
from prism_local.library.index import VectorIndex
from prism_local.library.leads import embed_leads
from prism_local.library.likeness import NEIGHBOURS, Neighbour, Neighbourhood, Traits, day_of
from prism_local.library.placing import place_some, placed_neighbours, traits_of
from prism_local.library.stances import Stance, stance_of
from prism_local.library.store import Library
from prism_local.library.stories import report_path, story_articles, story_of

MU = 0.5
"""With five results, a side that is shown once more must make up for it with 0.25 more cosine."""
SPARE_UNRATED = 5
"""Unrated articles fill the candidates up to `k` and so many more. Each costs a reading of its side, the first time."""
GROUPS = ("left", "center", "right", "mixed", "none")


class Candidate(NamedTuple):
    article: Article
    cosine: float


def find_perspectives(
    library: Library, index: VectorIndex, analyzer: Analyzer, query: NewArticle, k: int = DEFAULT_K
) -> dict[str, Any]:
    """The reply of `POST /v1/library/perspectives`. The query is not stored."""
    size, story, found = library.count(), None, []
    if size and not is_foreign(query.text):  # To an English embedder, all texts in another language look alike.
        library.refresh_vectors(analyzer.embedder)
        place_some(library, index)
        vector = embed_leads(analyzer.embedder, [(query.title, query.text)])[0]
        story, accounts = same_story(library, index, query, vector)
        found = candidates(library, query, accounts, k)
    groups = [each.rating.side if each.rating else stance_of(library, analyzer, each).side for each, _ in found]
    chosen = pick(found, groups, k)
    return {
        "perspectives": [_perspective(each, stance_of(library, analyzer, each.article)) for each in chosen],
        "story": story,
        "report": _report(library, query, story, chosen),
        "library_size": size,
        "models": analyzer.reported_versions,
    }


def as_query(article: Article) -> NewArticle:
    return NewArticle(article.text, article.title, article.url, date=article.date)


def same_story(
    library: Library, index: VectorIndex, query: NewArticle, vector: np.ndarray
) -> tuple[int | None, list[Neighbour]]:
    """The story that the query is in or would join. Then, nearest first, its articles and others as like the query."""
    nearest = index.search(library, vector, NEIGHBOURS)
    placed = placed_neighbours(library, nearest)
    for id, cosine in nearest:
        for article in library.get([] if id in placed else [id]):  # It still waits for its story.
            placed[id] = Neighbour(id, None, cosine, traits_of(article))
    neighbours = [placed[id] for id, _ in nearest if id in placed]
    around = Neighbourhood(Traits.of(query.title, query.text, day_of(query.date, query.url)), neighbours)
    around.borrow_date()
    story = story_of(library, library.find(query) or 0) or around.story()
    return story, around.accounts(story)


def candidates(library: Library, query: NewArticle, accounts: Sequence[Neighbour], k: int) -> list[Candidate]:
    """The nearest `k` of each side, and unrated ones if those are few."""
    found = list(_others(library, query, accounts, k))
    rated = [each for each in found if each.article.rating]
    return rated + [each for each in found if not each.article.rating][: max(k + SPARE_UNRATED - len(rated), 0)]


def pick(found: Sequence[Candidate], groups: Sequence[str], k: int, mu: float = MU) -> list[Candidate]:
    """Each candidate is in one of `GROUPS`: its outlet's side, or if that is unrated, the side that it takes itself."""
    views = np.eye(len(GROUPS))[[GROUPS.index(group) for group in groups]]
    return [found[at] for at in diversify(np.array([each.cosine for each in found]), views, k, mu)]


def _others(library: Library, query: NewArticle, accounts: Sequence[Neighbour], k: int) -> Iterator[Candidate]:
    """Leaves out the query itself, by its address or its words, and all but the first copy of any text."""
    address, seen, taken = address_key(query.url), [word_runs(query.text)], Counter[str | None]()
    for near in accounts:
        for article in library.get([near.id]):
            side = article.rating.side if article.rating else None
            if taken[side] >= (k if side else k + SPARE_UNRATED) or (address and address == address_key(article.url)):
                continue
            runs = word_runs(article.text)
            if not any(is_copy(runs, other) for other in seen):
                seen.append(runs)
                taken[side] += 1
                yield Candidate(article, near.cosine)


def _report(library: Library, query: NewArticle, story: int | None, chosen: Sequence[Candidate]) -> str | None:
    """On the story, and on whatever is shown from outside it."""
    members = [article.id for article in story_articles(library, story or 0)]
    shown = filter(None, [library.find(query), *(each.article.id for each in chosen)])
    others = [id for id in shown if id not in members]
    return report_path(members + others, None if others else story) if chosen else None


def _perspective(found: Candidate, stance: Stance) -> dict[str, Any]:
    listed = found.article.listed()
    shown = {name: listed[name] for name in ("id", "title", "url", "date", "outlet_name", "rating", "excerpt")}
    return shown | {"similarity": round(min(found.cosine, 1.0), 4), "side": stance.side, "topics": stance.topics}
