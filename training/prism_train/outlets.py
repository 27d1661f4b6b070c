"""Makes the shipped table of outlets' leans from the ratings in the 2025 stories and in AllSides.

`labels/outlets.tsv` says which outlets to look for and what each is called. It is model-labelled, and holds no rating.
It lists US news outlets, and the few foreign ones whose US coverage AllSides rates: another country's left and right
are not those of the US. It leaves out sites that mostly carry others' articles.
"""

import csv
import json
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from prism_local.inputs.outlets import domains_of
from prism_train.data.allsides import load_articles
from prism_train.data.files import locate, read_labels

MIN_ALLSIDES_ARTICLES = 5
MIN_AGREEMENT = 2 / 3
"""Of an outlet's articles. AllSides rates a columnist apart from the outlet, and has changed some ratings."""

GROUND_NEWS = {
    "rater": "Ground News",
    "source": "github.com/sakhadib/Ground-News-Scraper@8ccbe08",
    "terms": "The data set is MIT; the rating is Ground News's",
}
ALLSIDES = {
    "rater": "AllSides",
    "source": "github.com/ramybaly/Article-Bias-Prediction@ced8111",
    "terms": "The data set is Apache-2.0; the rating is AllSides's, under CC BY-NC 4.0",
}
_COLUMNS = ("domain", "name", "also", "rating", "rater", "date", "source", "terms")

Vote = tuple[str, str, str]
"""An article's address, its rating, and when that was collected."""


def write_outlets(data: Path, out: Path) -> int:
    """Ground News comes first, as its ratings are five years newer and on a finer scale."""
    outlets = read_labels("outlets.tsv")
    known = {other: row["domain"] for row in outlets for other in (row["domain"], *row["also"].split("|"))}
    ratings = _agreed(_allsides(data), known, MIN_ALLSIDES_ARTICLES, ALLSIDES)
    ratings |= _agreed(_ground_news(data), known, 1, GROUND_NEWS)
    with out.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, _COLUMNS, delimiter="\t", lineterminator="\n")
        table.writeheader()
        table.writerows(row | ratings[row["domain"]] for row in outlets if row["domain"] in ratings)
    return len(ratings)


def _agreed(
    votes: Iterator[Vote], known: dict[str, str], fewest: int, credit: dict[str, str]
) -> dict[str, dict[str, str]]:
    counts, dates = defaultdict[str, Counter[str]](Counter), defaultdict[str, str](str)
    for url, rating, date in votes:
        if domain := next(filter(None, map(known.get, domains_of(url))), None):
            counts[domain][rating] += 1
            dates[domain] = max(dates[domain], date)
    return {
        domain: {"rating": rating, "date": dates[domain]} | credit
        for domain, counted in counts.items()
        for rating, count in counted.most_common(1)
        if count >= max(fewest, MIN_AGREEMENT * counted.total())
    }


def _allsides(data: Path) -> Iterator[Vote]:
    """The data set was collected in 2020, and folds "lean left" into left and "lean right" into right."""
    for article in load_articles(data).values():
        yield article.url, ("left", "center", "right")[article.lean + 1], "2020"


def _ground_news(data: Path) -> Iterator[Vote]:
    with tarfile.open(locate(data, "news2025/Ground-News-Scraper.tar.*"), "r|*") as archive:
        for member in archive:
            if member.name.endswith(".json") and "/json" in member.name and (file := archive.extractfile(member)):
                story = json.load(file)
                for source in story["sources"]:
                    if source["bias"] != "unknown":
                        yield source["news_link"], source["bias"].lower(), story["metadata"]["timestamp"][:7]
