"""The paper's weak labels: an article takes its outlet's side on its own topic, and no side on any other."""

import random
from collections.abc import Sequence

from prism_models.pack import Pack
from prism_models.prism.cross_encoder import HOLDS, NEUTRAL, UNRELATED
from prism_models.prism.retrieval import TopicIndex
from prism_models.runtime.embedder import Embedder
from prism_train.data.allsides import Article
from prism_train.prism.model import Pair

ARTICLE_CHARS = 2000
"""About as much as the cross-encoder can read."""


def weak_pairs(articles: Sequence[Article], pack: Pack, embedder: Embedder, seed: int) -> list[Pair]:
    """Four pairs for each article. A pack holds no articles, so an article's cluster is its nearest topic."""
    rng = random.Random(seed)
    texts = [article.text[:ARTICLE_CHARS] for article in articles]
    nearest = (embedder.embed(texts) @ TopicIndex(pack, embedder).vectors.T).argmax(axis=1)
    pairs = []
    for article, text, index in zip(articles, texts, nearest, strict=True):
        own = pack.topics[index]
        pairs += [Pair(text, own.left, HOLDS if article.lean < 0 else NEUTRAL)]
        pairs += [Pair(text, own.right, HOLDS if article.lean > 0 else NEUTRAL)]
        other = rng.choice([topic for topic in pack.topics if topic != own])
        pairs += [Pair(text, other.left, UNRELATED), Pair(text, other.right, UNRELATED)]
    return pairs
