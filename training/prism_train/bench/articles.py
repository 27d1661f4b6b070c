"""Real articles to measure on. No model was trained on them: it would be surer of those, and so quicker."""

import json
import random
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from prism_local.text.sentences import split_sentences
from prism_models.errors import PrismError
from prism_models.runtime.files import replacing
from prism_train.data import allsides
from prism_train.data.columns import load_columns
from prism_train.data.news2025 import load_news

CORPUS = 10_000
THOUSAND_WORDS = range(900, 1101)

Article = dict[str, str]
"""Its `title` and `text`, as a request or a row holds them."""


class Sample(NamedTuple):
    reports: list[Article]
    columns: list[Article]
    """Both of about 1,000 words."""
    corpus: list[Article]
    """Of every kind and length."""


def load_sample(data: Path, out: Path) -> Sample:
    cached = out / "sample.json"  # Unpacking the corpora takes longer than some parts do.
    if not cached.exists():
        with replacing(cached) as draft:
            draft.write_text(json.dumps(_draw(data)))
    return Sample(*json.loads(cached.read_bytes()))


def take(articles: list[Article], count: int) -> list[Article]:
    if count > len(articles):
        raise PrismError(f"The sample has only {len(articles):,} suitable articles. Pass a smaller --count.")
    return articles[:count]


def sentences_of(article: Article) -> list[str]:
    return [article["title"], *(article["text"][start:end] for start, end, _ in split_sentences(article["text"]))]


def unrepeated(articles: Iterable[Article]) -> list[Article]:
    """Those of about 1,000 words in which no sentence recurs, so that no cache of ours can answer for one."""
    seen: set[str] = set()
    chosen = []
    for article in articles:
        if len(article["text"].split()) in THOUSAND_WORDS:
            sentences = sentences_of(article)
            if len(set(sentences) - seen) == len(sentences):
                seen.update(sentences)
                chosen.append(article)
    return chosen


def _draw(data: Path) -> Sample:
    def shuffled(articles: Iterable[allsides.Article]) -> list[Article]:
        unseen = [{"title": a.title, "text": a.text} for a in articles if a.split != "train" and a.text.strip()]
        return random.Random(0).sample(unseen, len(unseen))

    columns = {f.article.id: f.article for split in ("valid", "test") for f in load_columns(data, split) if f.is_column}
    reports = (article for article in load_news(data).values() if article.id not in columns)
    corpus = shuffled(allsides.load_articles(data).values())[:CORPUS]
    return Sample(unrepeated(shuffled(reports)), unrepeated(shuffled(columns.values())), corpus)
