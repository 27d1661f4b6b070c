"""Chooses the rules for topics and for sides, on real articles of the validation outlets and stories."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from prism_local import Analyzer
from prism_local.stance.reading import Found
from prism_local.stance.sides import SideRule
from prism_local.stance.topics import TopicRule
from prism_train.data.columns import Filed, load_columns, load_filed, load_rebuttals
from prism_train.prism.evaluate import column_outcome, named_side
from prism_train.prism.evaluate_topics import joined_pairs

TOPIC_GRID = ([0.2, 0.22, 0.24, 0.26, 0.28, 0.3, 0.32], [0.28, 0.32, 0.36, 0.4], [0.1, 0.15, 0.2])
SIDE_GRID = ([0.5, 0.6, 0.7], [4, 6], [2.0], [0.1, 0.125, 0.15, 0.2, 0.3], [0.3, 0.4, 0.5])
WRONG_SIDE, SIDE_ON_REPORT = 0.045, 0.075
"""The most of the columns, or of the rebuttals, that may get the other side, and of the reports that may get any.
These reports were drawn for sounding like opinion, so wire news gets a side less often."""
OLDER = 150
"""How many AllSides articles choose the rule for topics, so that they do not outweigh the news of 2025."""


def fit_stance_settings(analyzer: Analyzer, data: Path) -> dict[str, Any]:
    every = load_filed(data, "valid")
    filed = [own for own in every if own.article.story] + [own for own in every if not own.article.story][:OLDER]
    analyzer.finder.topic_rule = _topic_rule(analyzer, filed)
    return {"topics": asdict(analyzer.finder.topic_rule), "sides": asdict(_side_rule(analyzer, data))}


def _found(analyzer: Analyzer, filed: Sequence[Filed]) -> list[tuple[Filed, Found]]:
    progress = tqdm(filed, "Reading", leave=False, disable=None)
    return [(f, found) for f in progress if (found := analyzer.find(f.article.text, f.article.title))]


def _topic_rule(analyzer: Analyzer, filed: Sequence[Filed]) -> TopicRule:
    cases = [(found, [own.topics] if own.topics else []) for own, found in _found(analyzer, filed)]
    cases += [(found, parts) for text, *parts in joined_pairs(filed) if (found := analyzer.find(text))]  # type: ignore[misc]

    def worth(rule: TopicRule) -> float:
        total = 0
        for found, parts in cases:
            listed = {analyzer.pack.topics[index].id for index in found.retrieved.choose(rule)}
            total += sum(not listed.isdisjoint(part) for part in parts) - len(listed.difference(*parts))
        return total

    return max((TopicRule(*values) for values in product(*TOPIC_GRID)), key=worth)


def _side_rule(analyzer: Analyzer, data: Path) -> SideRule:
    labelled = _found(analyzer, load_columns(data, "valid"))
    columns = [case for case in labelled if case[0].is_column and case[0].side]
    reports = [found for own, found in labelled if not own.is_column and set(own.sides.values()) <= {"none"}]
    finder, rebuttals = analyzer.finder, _found(analyzer, load_rebuttals(data, "valid"))

    def worth(rule: SideRule) -> tuple[float, float]:
        finder.side_rule = rule  # The reader remembers its pairs, so only the first few rules take time.
        whole, alone = (
            np.array([column_outcome(own, finder.topics(found)) for own, found in texts])
            for texts in (columns, rebuttals)
        )
        wrong = max((whole < 0).mean(), (alone < 0).mean())
        sided = np.mean([named_side(finder.topics(found)) is not None for found in reports], dtype=float)
        return -max(wrong - WRONG_SIDE, sided - SIDE_ON_REPORT, 0), (whole > 0).mean()

    rules = [SideRule(*values) for values in product(*SIDE_GRID)]  # type: ignore[arg-type]
    return max(tqdm(rules, "Rules", leave=False, disable=None), key=worth)
