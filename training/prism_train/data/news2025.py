"""News of August 2025, as Ground News grouped it into stories, split by story."""

import functools
import hashlib
import json
import tarfile
from pathlib import Path

from prism_train.data.allsides import Article, is_test_outlet, outlet_of
from prism_train.data.files import LABELS, locate

MIN_CHARS = 400
"""Shorter scrapes are mostly paywalls and error pages."""
_LEANS = {"Left": -1, "Right": 1}


@functools.cache
def load_news(data: Path) -> dict[str, Article]:
    """One article for each address, by a hash of it. Outside the test stories, test outlets are `unused`."""
    listed = json.loads((LABELS / "news2025-split.json").read_bytes())
    stories = {title: (split, titles[0]) for split, part in listed.items() for titles in part for title in titles}
    with tarfile.open(locate(data, "news2025/Ground-News-Scraper.tar.*"), "r|*") as archive:
        files = {
            member.name.partition("/")[2]: json.load(file)
            for member in archive
            if member.name.endswith(".json") and "/json" in member.name and (file := archive.extractfile(member))
        }
    articles: dict[str, Article] = {}
    for _, record in sorted(files.items()):
        if record["metadata"]["title"] not in stories:
            continue
        split, story = stories[record["metadata"]["title"]]
        for source in record["sources"]:
            url, text = source["news_link"], source["text"] or ""
            key, outlet = hashlib.sha256(url.encode()).hexdigest()[:12], outlet_of(url)
            if len(text) >= MIN_CHARS and key not in articles:
                articles[key] = Article(
                    key, outlet, _LEANS.get(source["bias"].rpartition(" ")[2], 0), source["news_title"], text, url,
                    record["metadata"]["timestamp"][:10],
                    "unused" if split != "test" and is_test_outlet(outlet) else split, story,
                )  # fmt: skip
    return articles
