"""Turns a probability for each word into phrases of a sentence."""

import re
from collections.abc import Sequence

import numpy as np

from prism_models.runtime.wording import word_spans

Phrase = tuple[int, int]

GRAMMAR_WORDS = frozenset(
    """a about after also although am an and any are as at be because been before being both but by can could d did do
    does for from had has have he her here him his how however i if in into is it its ll m may me meanwhile might my no
    nor not now of on or our re s she should since so t than that the their them then there these they this those though
    to until us ve was we were what when where which while who whom whose will with would yet you your""".split()
)
_JOINED = re.compile("[-‐‑'’]")


def runs(sentence: str, chosen: Sequence[bool] | np.ndarray) -> list[range]:
    """The numbers of each run of chosen words. "Job-killing" and "didn't" are chosen whole, or not at all."""
    spans, found = word_spans(sentence), []
    compounds: list[range] = []
    for number, (start, _) in enumerate(spans):
        joined = number and _JOINED.fullmatch(sentence, spans[number - 1][1], start)
        compounds.append(range(compounds.pop().start if joined else number, number + 1))
    for words in compounds:
        if any(chosen[number] for number in words):
            found.append(words)
    merged: list[range] = []
    for words in found:
        merged.append(range(merged.pop().start, words.stop) if merged and merged[-1].stop == words.start else words)
    return merged


def phrases(sentence: str, chosen: Sequence[bool] | np.ndarray) -> list[Phrase]:
    """Those runs as offsets, without the words of grammar at their ends. A run of nothing else is dropped."""
    spans, found = word_spans(sentence), []
    for run in runs(sentence, chosen):
        tokens = re.compile(r"\S+").finditer(sentence, spans[run[0]][0], spans[run[-1]][1])
        telling = [token for token in tokens if set(re.findall(r"\w+", token[0].lower())) - GRAMMAR_WORDS]
        if telling:
            inner = [span for span in spans if telling[0].start() <= span[0] < telling[-1].end()]
            found.append((inner[0][0], inner[-1][1]))
    return found
