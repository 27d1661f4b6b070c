"""Measures what a reader is shown of news: the writer's marks, the headline, what is set aside, and who speaks."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prism_local import Analyzer
from prism_local.analyzer import SENSITIVITIES
from prism_train.data.polnear import Attribution, load_attributions, polnear_document
from prism_train.data.sentences import Document, Labelled
from prism_train.figures import f1, macro_f1, precision, recall, share, table, with_interval
from prism_train.hierbias.scoring import Scored, score

_NAME = re.compile(r"(?:\S+ )*?(?!(?:He|She|They|It|We|You)$)[A-Z][\w'’-]*[a-z](?:,.*)?")
"""A source whose words end in a capitalised one, before any comma."""


def marks_table(analyzer: Analyzer, documents: Sequence[Document]) -> str:
    rows = []
    for level in SENSITIVITIES:
        scored = score(analyzer, documents, level)
        marked, own = np.array(
            [(served.marked, bool(gold.own)) for served, gold in zip(scored.served, scored.labelled, strict=True)]
        ).T
        plain = own & [not gold.near for gold in scored.labelled]
        measures = ((precision, own), (precision, plain), (recall, plain), (recall, own))
        rows.append(
            [level, marked.sum(), *(with_interval(measure, gold, marked, scored.article) for measure, gold in measures)]
        )
    header = [
        "Sensitivity",
        "Marks",
        "The writer's bias, or near it",
        "Plainly so",
        "Share found, of the plain",
        "Of both",
    ]
    return table(header, rows)


def parts_table(analyzer: Analyzer, news: Scored, with_headlines: Sequence[Document]) -> str:
    pairs = list(zip(news.labelled, news.served, strict=True))
    weak = "source_restriction"
    reports = [analyzer.analyze(d.text, title=d.title, first=1) for d in with_headlines]
    marked = np.array([bool(report.headline and report.headline.marked) for report in reports])
    own = np.array([bool(document.headline and document.headline.own) for document in with_headlines])
    rows = [
        [
            f"Headlines ({len(own)}, of which {own.sum()} are biased or near it), macro-F1",
            with_interval(macro_f1, own, marked),
        ],
        ["Marked headlines that are biased or near it", share(own[marked])],
        [
            "Weak sourcing: marks that are right",
            share(gold.type == weak for gold, served in pairs if served.type == weak),
        ],
        ["Weak sourcing: share found", share(served.type == weak for gold, served in pairs if gold.type == weak)],
        [
            "The article's own sentences that are set aside",
            share(not s.in_article for gold, s in pairs if gold.in_article),
        ],
        [
            "Comments, teasers and the like that are set aside",
            share(not s.in_article for gold, s in pairs if not gold.in_article),
        ],
        ["Marks that fall on those", share(not gold.in_article for gold, served in pairs if served.marked)],
    ]
    return table(["News of 2025", "Result"], rows)


def attribution_table(analyzer: Analyzer, data: Path, split: str) -> str:
    articles = load_attributions(data, split)
    scored = score(analyzer, [polnear_document(*article) for article in articles])
    gold = np.array([sentence.voice != "writer" for sentence in scored.labelled])
    guess = np.array([sentence.voice != "writer" for sentence in scored.served])
    outcomes = []
    for number, labelled, served in zip(scored.article, scored.labelled, scored.served, strict=True):
        if labelled.voice != "writer" and _NAME.fullmatch(source := _source(labelled, *articles[number])):
            outcomes.append(served.speaker and not _capitalised(served.speaker).isdisjoint(_capitalised(source)))
    rows = [
        ["Sentences that are mostly others' words, F1", with_interval(f1, gold, guess, scored.article)],
        ["Of those whose source is a name: the right speaker", share(outcome is True for outcome in outcomes)],
        ["Another speaker", share(outcome is False for outcome in outcomes)],
    ]
    return table([f"PolNeAR, {len(articles)} articles", "Result"], rows)


def _source(sentence: Labelled, text: str, attributions: Sequence[Attribution]) -> str:
    """That of the attribution with the most of the sentence."""
    start, end = sentence.start, sentence.start + len(sentence.text)
    best = max(
        attributions, key=lambda own: sum(max(0, min(last, end) - max(first, start)) for first, last in own.content)
    )
    return " ".join(" ".join(text[first:last] for first, last in best.source).split())


def _capitalised(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"\b[A-Z]\w+", name)} - {"the", "mr", "mrs", "ms"}
