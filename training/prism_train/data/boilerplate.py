"""Removes the lines that an outlet repeats, which a model trained on outlet ratings would otherwise just read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from prism_train.data.allsides import Article

REPEATS = 3
"""A line found in this many articles is furniture."""


def without_boilerplate(articles: Sequence[Article]) -> list[Article]:
    counts = Counter(line for article in articles for line in set(article.text.splitlines()))

    def cleaned(text: str) -> str:
        lines = (line for line in text.splitlines() if counts[line] < REPEATS)
        return "\n\n".join(filter(None, lines))

    return [replace(article, text=text) for article in articles if (text := cleaned(article.text)).strip()]
