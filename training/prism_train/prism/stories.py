"""How well the library groups articles into stories, measured in a real library."""

import functools
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from math import comb
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from prism_local.inputs.articles import NewArticle
from prism_local.inputs.copies import digest
from prism_local.library.database import writing
from prism_local.library.index import VectorIndex
from prism_local.library.leads import embed_leads
from prism_local.library.placing import placing
from prism_local.library.store import Library
from prism_local.library.stories import story_of
from prism_models.runtime.embedder import Embedder
from prism_train.data.allsides import Article, load_articles
from prism_train.data.files import read_labels
from prism_train.data.news2025 import load_news
from prism_train.figures import Blocks, share_with_interval, table

TEST_MONTH = "2020-06"
"""The busiest of AllSides."""
TUNING_MONTHS = ("2019-10", "2020-01", "2020-03", "2020-05")
LABELLED_PAIRS = 200


class Corpus(NamedTuple):
    articles: Sequence[Article]
    """In the order in which they arrive. No two have the same text."""
    vectors: np.ndarray

    @classmethod
    def of(cls, embedder: Embedder, articles: Sequence[Article]) -> "Corpus":
        distinct = list({digest(article.text): article for article in articles}.values())
        return cls(distinct, embed_leads(embedder, [(each.title, each.text.strip()) for each in distinct]))


@functools.cache
def news(embedder: Embedder, data: Path) -> Corpus:
    """Shuffled, as the files go story by story."""
    return Corpus.of(embedder, sorted(load_news(data).values(), key=lambda article: article.id))


@functools.cache
def month(embedder: Embedder, data: Path, name: str) -> Corpus:
    articles = [article for article in load_articles(data).values() if article.date.startswith(name)]
    return Corpus.of(embedder, sorted(articles, key=lambda article: article.date))


@contextmanager
def scratch_library() -> Iterator[Library]:
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, PRISM_LOCAL_HOME=home),
        Library.open(create=True) as library,
    ):
        yield library


@contextmanager
def placed(corpus: Corpus, dated: bool = True) -> Iterator[Library]:
    """A library of the corpus. Ids count from 1, and each article is labelled with its outlet's rating."""
    with scratch_library() as library:
        with writing(library.db):
            for each, vector in zip(*corpus, strict=True):
                article = NewArticle(each.text, each.title, each.url, each.lean, each.date if dated else None)
                library.insert(article, vector, "measured", "import")
        sum(placing(library, VectorIndex()))
        yield library


def grouped(corpus: Corpus, dated: bool = True) -> dict[str, object]:
    """Each article's story in the library, by the article's id."""
    with placed(corpus, dated) as library:
        return {article.id: story_of(library, id) for id, article in enumerate(corpus.articles, 1)}


def pair_scores(found: Mapping[str, object], true: Mapping[str, object]) -> tuple[float, float]:
    """The precision and the recall of pairs. An article that `true` lacks is a story of its own."""
    rows = [(story, true.get(id, id)) for id, story in found.items()]
    both, grouped, wanted = (
        sum(comb(count, 2) for count in Counter(column).values()) for column in (rows, *zip(*rows, strict=True))
    )
    return both / max(grouped, 1), both / max(wanted, 1)


def pairs_to_label(found: Mapping[str, object]) -> list[tuple[str, str]]:
    """A fair sample of the pairs that were grouped together. Draw and label it again when the grouping changes."""
    pairs = [(first, second) for first, second in combinations(sorted(found), 2) if found[first] == found[second]]
    return random.Random(0).sample(pairs, min(LABELLED_PAIRS, len(pairs)))


def story_figures(embedder: Embedder, data: Path) -> Blocks:
    recent = news(embedder, data)
    true = {article.id: article.story for article in recent.articles}
    name = f"{len(true)} articles of {len(set(true.values()))} stories of August 2025"
    found = grouped(month(embedder, data, TEST_MONTH))
    labels = read_labels(f"stories/pairs-{TEST_MONTH}.tsv")
    right = [row["same_story"] == "yes" for row in labels if found[row["first"]] == found[row["second"]]]
    tuned = {row["id"]: row["story"] for row in read_labels("stories/events.tsv")}
    tuning = {id: (name, story) for name in TUNING_MONTHS for id, story in grouped(month(embedder, data, name)).items()}
    rows: list[list[object]] = [
        [f"{name}, dated by the day they were collected", *pair_scores(grouped(recent), true)],
        ["The same, with only the dates in their addresses", *pair_scores(grouped(recent, dated=False), true)],
        [f"{len(found)} AllSides articles of {TEST_MONTH}, model-labelled", share_with_interval(right), ""],
        [
            f"{len(tuning):,} of four other months, model-labelled, on which the settings were chosen",
            *pair_scores(tuning, tuned),
        ],
    ]
    return {"stories": table(["Pairs grouped as one story", "Precision", "Recall"], rows)}
