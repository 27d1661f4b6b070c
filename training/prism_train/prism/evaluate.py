"""Measures stance on real columns, on held-out texts and on the test outlets, through `Analyzer`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from prism_local import Analyzer, TopicStance
from prism_models.pack import Pack
from prism_train.data.allsides import Article
from prism_train.data.columns import Filed, load_columns, load_rebuttals
from prism_train.data.stance import SIDES, Check, Stanced, load_checks, load_issue_topics, load_unseen
from prism_train.figures import Blocks, share, share_with_interval, table, with_interval

WIRE_OUTLETS = {"reuters.com", "apnews.com", "bbc.com"}
SIGNATURES = (
    "Fox News\n\n{}\n\nCopyright Fox News. All rights reserved.",
    "MSNBC\n\n{}\n\nSubscribe to MSNBC today.",
    "The Riverton Ledger\n\n{}\n\nThe Riverton Ledger has served its readers since 1921.",
)
SIGNED_SAMPLE = 10
"""One test article in this many is read again under each outlet's name and footer."""

Case = tuple[Check, list[TopicStance]]


def named_side(topics: Sequence[TopicStance]) -> int | None:
    """-1 or 1 for the side named on more topics, 0 for a tie, and None when no side is named."""
    votes = [SIDES.index(topic.stance) * 2 - 1 for topic in topics if topic.stance in SIDES]
    return int(np.sign(sum(votes))) if votes else None


def stance_figures(analyzer: Analyzer, data: Path) -> Blocks:
    versions = "Models `{hierbias}` and `{prism}`, pack `{pack}`.".format_map(analyzer.versions)
    return {
        "stance-columns": f"{column_table(analyzer, data, 'test')}\n\n{versions}",
        "stance-checks": check_table(analyzer, "test"),
    }


def column_outcome(column: Filed, topics: Sequence[TopicStance]) -> int:
    """1 if the main listed topic has the writer's side, -1 if the other, and 0 if neither.

    That is their side on that topic, if it was labelled, and otherwise on the column's main one.
    """
    if not topics or topics[0].stance not in SIDES:
        return 0
    own = column.sides.get(topics[0].id)
    return 1 if topics[0].stance == (own if own in SIDES else column.side) else -1


def column_table(analyzer: Analyzer, data: Path, split: str) -> str:
    columns = [column for column in load_columns(data, split) if column.is_column and column.side]
    outcomes, sides = _outcomes(analyzer, columns), np.array([column.side for column in columns])
    groups = {
        "Opinion columns": outcomes,
        **{f"Those of the {side}": outcomes[sides == side] for side in SIDES},
        "Passages that state a view to attack it, each alone": _outcomes(analyzer, load_rebuttals(data, split)),
    }
    rows = [[name, *(share_with_interval(group == sign) for sign in (1, -1))] for name, group in groups.items()]
    return table(["Written by people", "The writer's side", "The other side"], rows)


def _outcomes(analyzer: Analyzer, texts: Sequence[Filed]) -> np.ndarray:
    progress = tqdm(texts, "Opinion", leave=False, disable=None)
    return np.array([column_outcome(f, analyzer.stance(f.article.text, title=f.article.title)[0]) for f in progress])


def check_table(analyzer: Analyzer, split: str) -> str:
    cases = _cases(analyzer, load_checks(split))
    new_topics, on_new_topics = load_unseen(split)
    unseen = _cases(analyzer.with_pack(Pack("unseen", analyzer.pack.embedder, new_topics)), map(_check, on_new_topics))

    def of(kind: str, among: Sequence[Case] = cases) -> list[Case]:
        return [case for case in among if case[0].kind == kind]

    rows = []
    for name, group in (
        ("Calm opinion", of("opinion")),
        ("A view quoted in order to attack it", of("rebuttal")),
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
        ["Left on one issue, right on another: both named", share(_both(*case) for case in of("two_sided"))],
    ]
    return table(["Model-written texts", "Result"], rows)


def _cases(analyzer: Analyzer, checks: Iterable[Check]) -> list[Case]:
    return [(check, analyzer.stance(check.text)[0]) for check in tqdm(checks, "Checks", leave=False, disable=None)]


def _check(passage: Stanced) -> Check:
    left, right = (passage.issue if passage.label == side else "-" for side in SIDES)
    return Check("opinion" if passage.label in SIDES else "neutral", left, right, passage.text)


def _both(check: Check, topics: Sequence[TopicStance]) -> bool:
    topic_of = load_issue_topics()
    return {(topic_of[check.left], "left"), (topic_of[check.right], "right")} <= _sides(topics)


def outlet_figures(analyzer: Analyzer, articles: Sequence[Article]) -> Blocks:
    results, unchanged = [], []
    for number, article in enumerate(tqdm(articles, "Articles", leave=False, disable=None)):
        topics, lean = analyzer.stance(article.text, title=article.title)
        results.append((lean or 0.0, named_side(topics), bool(topics)))
        if number % SIGNED_SAMPLE == 0:
            signed = [
                analyzer.stance(signature.format(article.text), title=article.title)[0] for signature in SIGNATURES
            ]
            unchanged.append(all(_sides(other) == _sides(topics) for other in signed))
    lean, side, listed = np.array(results, float).T  # `side` is NaN where none is named.
    gold, outlets = np.array([a.lean for a in articles]), np.array([a.outlet for a in articles])
    named, partisan, wire = np.isfinite(side), gold != 0, np.isin(outlets, list(WIRE_OUTLETS))

    auc = with_interval(roc_auc_score, gold[partisan] > 0, lean[partisan])
    rows = [
        ["Left against right, AUC of `summary.lean` (null counts as 0)", auc],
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
