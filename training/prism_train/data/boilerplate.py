"""Removes what gives an outlet away, so that a model trained on outlet ratings cannot just read its name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from prism_train.data.allsides import Article

REPEATS = 3
"""A line found in this many articles is furniture."""
_OUTLETS = re.compile(
    r"\b(?:the )?(?:fox ?(?:news|business)?|cnn|npr|politico|vox|townhall|usa today|national review|the hill|"
    r"washington (?:times|post)|new york (?:times|post)|(?:christian science )?monitor|wall street journal|"
    r"daily (?:beast|kos|wire|mail|caller)|blaze|slate|mother jones|[cn]b[sc] news|abc news|bloomberg|cnbc|axios|"
    r"reuters|associated press|ap|bbc|guardian|salon|breitbart|newsmax|cbn|spectator)(?:\.com)?\b",
    re.IGNORECASE,
)
_FURNITURE = re.compile(
    r"copyright|©|toggle caption|hide caption|enlarge this|click here|sign up|subscribe|newsletter|getty images|"
    r"just watched|story highlights|photos:|"
    r"contributed to this|follow .{1,40} on twitter|advertisement|^read more|^related\b",
    re.IGNORECASE,
)


def without_boilerplate(articles: Sequence[Article]) -> list[Article]:
    counts = Counter(line for article in articles for line in set(article.text.splitlines()))

    def cleaned(text: str) -> str:
        lines = (line for line in text.splitlines() if counts[line] < REPEATS and not _FURNITURE.search(line))
        return _OUTLETS.sub("", "\n\n".join(line for line in lines if line.strip()))

    return [replace(article, text=text) for article in articles if (text := cleaned(article.text)).strip()]
