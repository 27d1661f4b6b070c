"""The paper's weak labels: an article takes its outlet's side on its own topic, and no side on any other."""

import random
from pathlib import Path

from prism_models.pack import Pack
from prism_models.reader import HOLDS, NEUTRAL
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.store import model_folder
from prism_train.data.allsides import sample_articles
from prism_train.data.boilerplate import without_boilerplate
from prism_train.prism.model import Pair

PER_OUTLET = 400
ARTICLE_CHARS = 2000
"""About as much as the reader can read."""


def weak_pairs(data: Path, pack: Pack, seed: int) -> list[Pair]:
    """Four pairs for each article, shuffled. A pack holds no articles, so an article's cluster is its nearest topic."""
    rng, embedder = random.Random(seed), Embedder(model_folder("embedder"))
    articles = without_boilerplate(sample_articles(data, "train", PER_OUTLET))
    texts = [article.text[:ARTICLE_CHARS] for article in articles]
    nearest = (embedder.embed(texts) @ embedder.embed([topic.summary for topic in pack.topics]).T).argmax(axis=1)
    pairs = []
    for article, text, index in zip(articles, texts, nearest, strict=True):
        own = pack.topics[index]
        pairs += [Pair(text, own.left, HOLDS if article.lean < 0 else NEUTRAL)]
        pairs += [Pair(text, own.right, HOLDS if article.lean > 0 else NEUTRAL)]
        other = rng.choice([topic for topic in pack.topics if topic != own])
        pairs += [Pair(text, other.left, NEUTRAL), Pair(text, other.right, NEUTRAL)]
    return rng.sample(pairs, len(pairs))
