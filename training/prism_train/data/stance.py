"""Passages labelled for their writer's position, and ArgKP's arguments (Friedman et al. 2021)."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from prism_models.pack import Topic
from prism_train.data.allsides import load_articles
from prism_train.data.files import locate, read_labels

SIDES = ("left", "right")
SIGNS = {"left": -1, "right": 1}
NO_ISSUE = "-"
HELD_OUT_ISSUES = {"electoral_college", "net_neutrality", "monuments", "campaign_finance", "wall_street", "housing"}
"""Left out of the reader's first round, whose validation then shows how it does on a pack's new topics."""


@dataclass(frozen=True)
class Stanced:
    text: str
    issue: str
    label: str
    """`left`, `right`, `both`, `none` or `unrelated`."""
    hard: str = ""
    """Any of `rebuttal`, `sarcasm` and `crossing`, for a writer who goes against their own camp."""


@dataclass(frozen=True)
class Check:
    """A held-out text, and the issue on which its writer takes each side, if any."""

    kind: str
    left: str
    right: str
    text: str


def load_indicators() -> dict[str, dict[str, list[str]]]:
    """Several wordings of each side of each issue. The first is the one in `issues.tsv`."""
    indicators = {row["id"]: {side: [row[side]] for side in SIDES} for row in read_labels("issues.tsv")}
    for row in read_labels("written/indicators-*.tsv"):
        indicators[row["issue"]][row["side"]].append(row["text"])
    return indicators


def load_written() -> list[Stanced]:
    return [Stanced(row["text"], row["issue"], row["label"]) for row in read_labels("written/passages-*.tsv")]


def load_real(data: Path, split: str) -> list[Stanced]:
    articles = load_articles(data)
    return [
        Stanced(articles[row["article"]].text[int(row["start"]) : int(row["end"])], row["issue"], row["label"])
        for row in read_labels("stance/passages.tsv")
        if articles[row["article"]].split == split
    ]


def load_issue_topics() -> dict[str, str]:
    """For an issue of `issues.tsv`, the default pack's topic that has the same two sides, if any does."""
    return {row["id"]: row["topic"] for row in read_labels("issues.tsv") if row["topic"]}


def load_topic_wordings(topics: Sequence[Topic]) -> dict[str, dict[str, list[str]]]:
    """Each side of each topic: its indicator first, then other wordings of it."""
    wordings = {topic.id: {"left": [topic.left], "right": [topic.right]} for topic in topics}
    for row in read_labels("written/topic-indicators.tsv"):
        if row["issue"] in wordings:
            wordings[row["issue"]][row["side"]].append(row["text"])
    return wordings


def load_local_topics() -> list[Topic]:
    """Topics of the kind that users put in packs of their own. They are trained on."""
    return [Topic(**row) for row in read_labels("written/local-topics.tsv")]  # type: ignore[arg-type]


def load_topic_passages() -> list[Stanced]:
    """Model-written passages on the default pack's newer topics, and on the local ones."""
    rows = read_labels("written/topic-passages.tsv") + read_labels("written/local-passages.tsv")
    return [Stanced(row["text"], row["issue"], row["label"]) for row in rows]


def load_checks(split: str) -> list[Check]:
    return [Check(**row | {"text": row["text"].replace("\\n", "\n\n")}) for row in read_labels(f"checks/{split}.tsv")]


def load_unseen(split: str) -> tuple[list[Topic], list[Stanced]]:
    """Topics that are in no training data and not in the default pack, and passages on them."""
    rows = [row for row in read_labels("checks/unseen-topics.tsv") if row["split"] == split]
    topics = {row["id"]: Topic(row["id"], row["name"], row["left"], row["right"]) for row in rows}
    passages = [Stanced(**row) for row in read_labels("checks/unseen-passages.tsv") if row["issue"] in topics]
    return list(topics.values()), passages


def load_argkp(data: Path) -> list[tuple[str, str, bool]]:
    """Each training argument with its motion, and whether it is in favour."""
    with locate(data, "argkp/arguments_train.csv").open(encoding="utf-8", newline="") as file:
        return [(row["argument"], f"{row['topic']}.", row["stance"] == "1") for row in csv.DictReader(file)]
