"""Whole articles that are model-labelled against the default pack: for their topics, and for their writer's side."""

from dataclasses import dataclass
from pathlib import Path

from prism_train.data.allsides import Article, load_articles
from prism_train.data.files import read_labels
from prism_train.data.news2025 import load_news
from prism_train.data.stance import SIDES, Stanced

NO_DISPUTE, NO_TOPIC = "-", "?"


@dataclass(frozen=True)
class Filed:
    article: Article
    dispute: bool
    """Whether it is on a political dispute of the United States."""
    topics: list[str]
    """Those that fit, the best first."""
    sides: dict[str, str]
    """The writer's stance on each of them. Empty where that was not labelled."""
    is_column: bool = False

    @property
    def side(self) -> str | None:
        """The writer's side on the main topic, if they take one."""
        side = next(iter(self.sides.values()), None)
        return side if side in SIDES else None


def load_filed(data: Path, split: str) -> list[Filed]:
    """Articles of every kind, labelled for their topics alone."""
    return _load(data, split, "topics.tsv")


def load_columns(data: Path, split: str) -> list[Filed]:
    """Mostly opinion."""
    return _load(data, split, "stance/columns.tsv")


def load_column_passages(data: Path, split: str) -> list[Stanced]:
    """The columns' headlines and passages that take a side by themselves, and some that only seem to."""
    articles = _articles(data, split)
    return [
        Stanced(
            a.text[int(row["start"]) : int(row["end"])] if row["end"] else a.title,
            row["issue"],
            row["label"],
            row["hard"],
        )
        for row in read_labels("stance/column-passages.tsv")
        if (a := articles.get(row["article"]))
    ]


def load_rebuttals(data: Path, split: str) -> list[Filed]:
    """Passages that state a view in order to attack it, each as a text of its own."""
    passages = [p for p in load_column_passages(data, split) if "rebuttal" in p.hard and p.label in SIDES]
    return [Filed(Article("", "", 0, "", p.text, "", "", split), True, [p.issue], {p.issue: p.label}) for p in passages]


def _articles(data: Path, split: str) -> dict[str, Article]:
    """The released test list has few columns, so here `test` is every AllSides article of the test outlets."""
    chosen = {key: a for key, a in load_articles(data).items() if split == ("test" if a.split == "unused" else a.split)}
    return chosen | {key: article for key, article in load_news(data).items() if article.split == split}


def _load(data: Path, split: str, name: str) -> list[Filed]:
    articles, filed = _articles(data, split), []
    for row in read_labels(name):
        if article := articles.get(row["article"]):
            topics = [topic for topic in row["topics"].split() if topic not in (NO_DISPUTE, NO_TOPIC)]
            sides = dict(zip(topics, row.get("sides", "").split(), strict=False))
            filed.append(Filed(article, row["topics"] != NO_DISPUTE, topics, sides, row.get("kind") == "column"))
    return filed
