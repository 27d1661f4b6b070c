"""AllSides articles (Baly et al. 2020), split by outlet so that no outlet is both trained and judged on."""

import csv
import functools
import io
import json
import random
import re
import tarfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlparse

from prism_train.data.files import locate

TEST_OUTLETS = {
    "reason.com", "cbn.com", "newsmax.com", "spectator.org", "breitbart.com", "dailycaller.com", "theguardian.com",
    "abcnews.go.com", "salon.com", "bbc.com", "reuters.com", "apnews.com",
}  # fmt: skip
VALID_OUTLETS = {
    "nytimes.com", "slate.com", "motherjones.com", "cbsnews.com",  # left
    "bloomberg.com", "cnbc.com", "axios.com", "ibtimes.com",  # center
    "nypost.com", "theblaze.com", "dailywire.com", "freebeacon.com", "hotair.com",  # right
}  # fmt: skip
# The test outlets' other domains, and their stories where another site carries them.
_TEST_ELSEWHERE = re.compile(
    r"\b(reason|cbn|newsmax\w*|spectator|breitbart|daily ?caller|(the)?guardian|abc ?news|salon|bbc\w*|reuters|"
    r"apnews|ap\.org|associated press|ap fact)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Article:
    id: str
    outlet: str
    lean: int
    """-1 left, 0 center, 1 right: the outlet's rating, not a reading of the article."""
    title: str
    text: str
    url: str
    date: str
    split: str
    """`train`, `valid`, `test`, or `unused` for a test outlet's article outside the released test list."""
    story: str = ""
    """The title of its story, where the source groups articles so."""


def is_test_outlet(outlet: str, name: str = "") -> bool:
    return outlet in TEST_OUTLETS or bool(_TEST_ELSEWHERE.search(f"{outlet} {name}"))


def outlet_of(url: str) -> str:
    parts = (urlparse(url).hostname or "").split(".")
    return ".".join(parts[-3:] if parts[-2:-1] in (["co"], ["go"], ["net"]) else parts[-2:])


@functools.cache
def load_articles(data: Path) -> dict[str, Article]:
    records, listed = [], set()
    with tarfile.open(locate(data, "allsides/Article-Bias-Prediction.tar.*"), "r|*") as archive:
        for member in archive:
            file = archive.extractfile(member) if member.isfile() else None
            if file and "/data/jsons/" in member.name:
                records.append(json.load(file))
            elif file and member.name.endswith("media/test.tsv"):
                listed = {row["ID"] for row in csv.DictReader(io.StringIO(file.read().decode()), delimiter="\t")}
    articles = {}
    for record in sorted(records, key=lambda record: record["ID"]):
        outlet = outlet_of(record["url"])
        if is_test_outlet(outlet, record["source"]):
            split = "test" if record["ID"] in listed and outlet != "cnn.com" else "unused"
        else:
            split = "valid" if outlet in VALID_OUTLETS else "train"
        articles[record["ID"]] = Article(
            record["ID"], outlet, int(record["bias"]) - 1, record["title"], record["content_original"],
            record["url"], record["date"], split,
        )  # fmt: skip
    return articles


def sample_articles(data: Path, split: str, per_outlet: int | None = None, seed: int = 0) -> list[Article]:
    """The articles of a split, with at most `per_outlet` from each outlet. A smaller cap gives a subset."""
    by_outlet = defaultdict(list)
    for article in load_articles(data).values():
        if article.split == split:
            by_outlet[article.outlet].append(article)
    rng = random.Random(seed)
    return [a for group in by_outlet.values() for a in rng.sample(group, len(group))[:per_outlet]]
