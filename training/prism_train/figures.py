"""Statistics and Markdown for the published figures."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.stats import binomtest, bootstrap

RESAMPLES = 1000

Blocks = dict[str, str]
"""Markdown by the name of the block of the docs that it fills."""
Measure = Callable[[np.ndarray, np.ndarray], float]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"

    return "\n".join([line(header), line(["---"] * len(header)), *map(line, rows)])


def share(hits: Iterable[object]) -> str:
    values = [bool(hit) for hit in hits]
    return f"{np.mean(values):.1%} ({sum(values)} of {len(values)})" if values else "no cases"


def precision(gold: np.ndarray, flags: np.ndarray) -> float:
    return float((gold & flags).sum() / max(flags.sum(), 1))


def recall(gold: np.ndarray, flags: np.ndarray) -> float:
    return precision(flags, gold)


def f1(gold: np.ndarray, flags: np.ndarray) -> float:
    return float(2 * (gold & flags).sum() / max(gold.sum() + flags.sum(), 1))


def macro_f1(gold: np.ndarray, flags: np.ndarray) -> float:
    return (f1(gold, flags) + f1(~gold, ~flags)) / 2


def mcc(gold: np.ndarray, flags: np.ndarray) -> float:
    return float(np.corrcoef(gold, flags)[0, 1]) if gold.std() and flags.std() else 0.0


def with_interval(measure: Measure, gold: np.ndarray, guess: np.ndarray, groups: np.ndarray | None = None) -> str:
    """The measure and its 95% bootstrap interval. Items of one group, such as an article, are drawn together."""
    groups = np.arange(len(gold)) if groups is None else groups
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]

    def of_groups(drawn: np.ndarray) -> float:
        sample = np.concatenate([members[group] for group in drawn])
        return measure(gold[sample], guess[sample])

    low, high = interval(of_groups, len(members))
    return f"{measure(gold, guess):.3f} ({low:.3f} to {high:.3f})"


def interval(statistic: Callable[[np.ndarray], float], count: int) -> tuple[float, float]:
    """The 95% bootstrap interval of a statistic, which is given the indexes of a draw of `count` items."""
    options = {"n_resamples": RESAMPLES, "vectorized": False, "method": "percentile", "rng": 0}
    return bootstrap((np.arange(count),), statistic, **options).confidence_interval


def share_with_interval(hits: Iterable[object]) -> str:
    values = [bool(hit) for hit in hits]
    if not values:
        return "no cases"
    low, high = binomtest(sum(values), len(values)).proportion_ci(method="wilson")
    return f"{np.mean(values):.1%} ({sum(values)} of {len(values)}; {low:.0%} to {high:.0%})"


def mcnemar(gold: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """The exact two-sided p-value for two classifiers being right equally often."""
    differ = first != second
    return binomtest(int((first == gold)[differ].sum()), int(differ.sum())).pvalue if differ.any() else 1.0
