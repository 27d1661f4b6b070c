"""Statistics and Markdown for the published figures."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.stats import binomtest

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
    draws = np.random.default_rng(0).integers(len(members), size=(RESAMPLES, len(members)))
    samples = (np.concatenate([members[group] for group in draw]) for draw in draws)
    low, high = np.percentile([measure(gold[sample], guess[sample]) for sample in samples], [2.5, 97.5])
    return f"{measure(gold, guess):.3f} ({low:.3f} to {high:.3f})"


def mcnemar(gold: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """The exact two-sided p-value for two classifiers being right equally often."""
    differ = first != second
    return binomtest(int((first == gold)[differ].sum()), int(differ.sum())).pvalue if differ.any() else 1.0
