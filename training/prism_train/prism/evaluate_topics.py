"""Measures whether the listed topics fit, through `Analyzer`."""

import random
from collections.abc import Sequence
from itertools import combinations, groupby
from pathlib import Path

import numpy as np
from tqdm import tqdm

from prism_local import Analyzer
from prism_train.data.columns import Filed, load_filed
from prism_train.data.stance import load_checks, load_issue_topics
from prism_train.figures import Blocks, share, table

JOINED_CHARS, JOINED = 1500, 100


def topic_figures(analyzer: Analyzer, data: Path, split: str = "test") -> Blocks:
    filed = load_filed(data, split)
    listed = [
        listed_topics(analyzer, f.article.text, f.article.title)
        for f in tqdm(filed, "Topics", leave=False, disable=None)
    ]
    cases = list(zip(filed, listed, strict=True))
    news = [case for case in cases if case[0].article.story]
    columns = [_column(part) for part in (news, [case for case in cases if case not in news])]
    names = (
        "Listed topics that fit",
        "Articles on a US dispute that get a fitting topic",
        "Other articles that get any topic",
    )
    topic_of = load_issue_topics()
    written = [(c.text, [topic_of[c.left]], [topic_of[c.right]]) for c in load_checks(split) if c.kind == "two_sided"]

    def both(texts: Sequence[tuple[str, list[str], list[str]]]) -> str:
        return share(all(set(own) & set(listed_topics(analyzer, text)) for own in parts) for text, *parts in texts)

    rows = [
        ["Two reports of one political story with the same main topic, mean over stories", _same_story(news)],
        ["Two real articles' beginnings joined: both topics listed", both(joined_pairs(filed))],
        ["A model-written text on two issues: both listed", both(written)],
    ]
    return {
        "topics-fit": table(["", "News of 2025", "AllSides"], zip(names, *columns, strict=True)),
        "topics-pairs": table(["", "Result"], rows),
    }


def listed_topics(analyzer: Analyzer, text: str, title: str | None = None) -> list[str]:
    """Those of the report, without the time that their sides take."""
    found, finder = analyzer.find(text, title), analyzer.finder
    return [analyzer.pack.topics[index].id for index in found.retrieved.choose(finder.topic_rule)] if found else []


def joined_pairs(filed: Sequence[Filed]) -> list[tuple[str, list[str], list[str]]]:
    """Texts on two issues, and the topics that fit each half."""
    long = [f for f in filed if f.topics and not f.article.story and len(f.article.text) > JOINED_CHARS]
    random.Random(0).shuffle(long)
    pairs = [pair for pair in zip(long[::2], long[1::2], strict=False) if not set(pair[0].topics) & set(pair[1].topics)]
    return [
        (
            "\n\n".join(f.article.text[:JOINED_CHARS].rpartition(". ")[0] + "." for f in pair),
            pair[0].topics,
            pair[1].topics,
        )
        for pair in pairs[:JOINED]
    ]


def _column(cases: Sequence[tuple[Filed, list[str]]]) -> list[str]:
    return [
        share(topic in filed.topics for filed, listed in cases for topic in listed),
        share(set(listed) & set(filed.topics) for filed, listed in cases if filed.dispute),
        share(listed for filed, listed in cases if not filed.dispute),
    ]


def _same_story(cases: Sequence[tuple[Filed, list[str]]]) -> str:
    political = sorted((filed.article.story, listed[:1]) for filed, listed in cases if filed.dispute)
    stories = [[main for _, main in group] for _, group in groupby(political, lambda case: case[0])]
    shares = [np.mean([bool(a) and a == b for a, b in combinations(mains, 2)]) for mains in stories if len(mains) > 1]
    return f"{np.mean(shares):.1%} ({len(shares)} stories)"
