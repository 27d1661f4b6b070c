"""Measures PRISM on held-out texts, held-out issues and the test outlets, through `Analyzer`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from prism_local import Analyzer, TopicStance
from prism_local.stance.sides import topic_lean
from prism_models.pack import Pack
from prism_train.data.allsides import Article, sample_articles
from prism_train.data.stance import (
    HELD_OUT_ISSUES,
    SIDES,
    Check,
    Stanced,
    load_checks,
    load_indicators,
    load_unseen,
    load_written,
)
from prism_train.figures import Blocks, share, table, with_interval

WIRE_OUTLETS = {"reuters.com", "apnews.com", "bbc.com"}
SIGNATURES = (
    "Fox News\n\n{}\n\nCopyright Fox News. All rights reserved.",
    "MSNBC\n\n{}\n\nSubscribe to MSNBC today.",
    "The Riverton Ledger\n\n{}\n\nThe Riverton Ledger has served its readers since 1921.",
)
"""The last is of an outlet that `prism_models.prism.outlets` does not know, in words that it does not know."""
SIGNED_SAMPLE = 10
"""One test article in this many is read again under each outlet's name and footer."""

Case = tuple[Check, list[TopicStance]]


def named_side(topics: Sequence[TopicStance]) -> int | None:
    """-1 or 1 for the side named on more topics, 0 for a tie, and None when no side is named."""
    votes = [SIDES.index(topic.stance) * 2 - 1 for topic in topics if topic.stance in SIDES]
    return int(np.sign(sum(votes))) if votes else None


def stance_figures(analyzer: Analyzer, data: Path) -> Blocks:
    version = f"Model `{analyzer.versions['prism']}`, pack `{analyzer.versions['pack']}`."
    return {
        "stance-checks": f"{check_table(analyzer, 'test')}\n\n{version}",
        **news_tables(analyzer, sample_articles(data, "test")),
    }


def check_table(analyzer: Analyzer, split: str) -> str:
    cases = _cases(analyzer, load_checks(split))
    held_out = [passage for passage in load_written() if passage.issue in HELD_OUT_ISSUES and passage.label in SIDES]
    new_topics, on_new_topics = load_unseen(split)
    unseen = _cases(analyzer.with_pack(Pack("unseen", analyzer.pack.embedder, new_topics)), map(_check, on_new_topics))

    def of(kind: str, among: Sequence[Case] = cases) -> list[Case]:
        return [case for case in among if case[0].kind == kind]

    rows = []
    for name, group in (
        ("Calm opinion", of("opinion")),
        ("A view quoted in order to attack it", of("rebuttal")),
        ("Issues held out of training (validation)", _cases(analyzer, map(_check, held_out))),
        ("A pack of topics never trained on", of("opinion", unseen)),
    ):
        named = [({t.stance for t in topics} & set(SIDES), "left" if c.left != "-" else "right") for c, topics in group]
        rows.append([f"{name}: only the writer's side is named", share(got == {own} for got, own in named)])
        rows.append([f"{name}: the other side is named", share(got - {own} for got, own in named)])
    rows += [
        [
            f"Neutral reports{where} given a side, or `mixed`",
            share(any(topic.stance != "none" for topic in topics) for _, topics in of("neutral", among)),
        ]
        for where, among in (("", cases), (" on that pack's topics", unseen))
    ]
    rows += [
        ["Sport, recipes and science with a topic listed", share(topics for _, topics in of("unrelated"))],
        ["Left on one issue, right on another: both named", share(_both(analyzer, *case) for case in of("two_sided"))],
    ]
    return table(["Model-written texts", "Result"], rows)


def _cases(analyzer: Analyzer, checks: Iterable[Check]) -> list[Case]:
    return [(check, analyzer.stance(check.text)[0]) for check in tqdm(checks, "Checks", leave=False, disable=None)]


def _check(passage: Stanced) -> Check:
    left, right = (passage.issue if passage.label == side else "-" for side in SIDES)
    return Check("opinion" if passage.label in SIDES else "neutral", left, right, passage.text)


def _both(analyzer: Analyzer, check: Check, topics: Sequence[TopicStance]) -> bool:
    """Whether each side is named on a topic that is nearer to that side's issue than to the other's."""
    indicators = load_indicators()
    issues = analyzer.embedder.embed([" ".join(sum(indicators[i].values(), [])) for i in (check.left, check.right)])
    found = set()
    for topic in topics:
        nearer = SIDES[(issues @ analyzer.embedder.embed([f"{topic.name}. {topic.left} {topic.right}"])[0]).argmax()]
        found |= {nearer} & {topic.stance}
    return len(found) == len(SIDES)


def news_tables(analyzer: Analyzer, articles: Sequence[Article]) -> Blocks:
    results, unchanged = [], []
    for number, article in enumerate(tqdm(articles, "Articles", leave=False, disable=None)):
        topics, lean = analyzer.stance(article.text)
        wording = analyzer.reader.whole(analyzer.retrieve(article.text)).wording
        results.append((lean or 0.0, topic_lean(topics), wording, named_side(topics), bool(topics)))
        if number % SIGNED_SAMPLE == 0:
            signed = [analyzer.stance(signature.format(article.text))[0] for signature in SIGNATURES]
            unchanged.append(all(_sides(other) == _sides(topics) for other in signed))
    lean, from_topics, wording, side, listed = np.array(results, float).T  # `side` is NaN where none is named.
    gold, outlets = np.array([a.lean for a in articles]), np.array([a.outlet for a in articles])
    named, partisan, wire = np.isfinite(side), gold != 0, np.isin(outlets, list(WIRE_OUTLETS))

    def auc(values: np.ndarray) -> str:
        return with_interval(roc_auc_score, gold[partisan] > 0, values[partisan])

    rows = [
        ["Left against right, AUC of `summary.lean` (null counts as 0)", auc(lean)],
        ["The same from the topic scores alone", auc(from_topics)],
        ["The same from the wording model alone", auc(wording)],
        ["Left and right articles given a side", share(named[partisan])],
        ["Of those, the side is the outlet's", share((side == gold)[named & partisan])],
        ["Reuters, AP and BBC articles given a side", share(named[wire])],
        ["Articles with a topic listed", share(listed)],
        ["Sides unchanged under three outlets' names and footers", share(unchanged)],
    ]
    by_outlet = [
        [
            outlet,
            ("left", "center", "right")[rating + 1],
            *(f"{(side[outlets == outlet] == s).mean():.0%}" for s in (-1, 1)),
        ]
        for rating, outlet in sorted((int(np.median(gold[outlets == outlet])), outlet) for outlet in set(outlets))
    ]
    return {
        "stance-news": table([f"{len(articles):,} articles from unseen outlets", "Result"], rows),
        "stance-outlets": table(["Outlet", "AllSides rating", "Named left", "Named right"], by_outlet),
    }


def _sides(topics: Sequence[TopicStance]) -> set[tuple[str, str]]:
    return {(topic.id, topic.stance) for topic in topics if topic.stance in SIDES}
