"""Measures HierBias on the test sets, through `Analyzer`, with its own sentence splitting."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from prism_local import Analyzer
from prism_local.analyzer import SENSITIVITIES
from prism_models.hierbias.aggregator import CONTEXT
from prism_models.hierbias.classes import ANY, TYPES
from prism_models.hierbias.model import Line
from prism_models.runtime.wording import word_spans
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, covered
from prism_train.data.voices import load_voices
from prism_train.figures import Blocks, f1, macro_f1, mcc, mcnemar, precision, recall, share, table, with_interval
from prism_train.hierbias.evaluate_voices import attribution_table, marks_table, parts_table
from prism_train.hierbias.scoring import Scored, score
from prism_train.swapping import Swap

LEANS = {-1: "Left", 0: "Center", 1: "Right"}


def bias_figures(analyzer: Analyzer, data: Path, plot: Path, split: str = "test") -> Blocks:
    babe, basil = (score(analyzer, load(data, split)) for load in (load_babe, load_basil))
    labelled = load_voices(data, split, "2025")
    news = score(analyzer, [document for document in labelled if document.sentences[0].voice or document.sentences[1:]])
    sets = {"BABE": babe, "BASIL": basil, "2025": news}
    version = f"Models `{analyzer.versions['hierbias']}` and `{analyzer.versions['prism']}`."
    return {
        "bias-marks": f"{marks_table(analyzer, news.documents)}\n\n{version}",
        "bias-parts": parts_table(analyzer, news, labelled),
        "bias-attribution": attribution_table(analyzer, data, split),
        "bias-detection": _detection(analyzer, babe, basil),
        "bias-types": _types({"BASIL": basil, "2025": news}),
        "bias-words": _words(basil),
        "bias-swap": _swap(analyzer, sets),
        "bias-lean": _by_lean({"BASIL": basil, "2025": news}),
        "bias-baseline": _baseline(data, babe, basil),
        "bias-context": _context(analyzer, basil.documents),
        "bias-calibration": _calibration(sets, plot),
    }


def _detection(analyzer: Analyzer, babe: Scored, basil: Scored) -> str:
    thresholds = analyzer.second_reading.calibration.thresholds
    cases = [
        ("BABE, single sentences", "balanced", babe),
        *(("BASIL articles", level, basil) for level in SENSITIVITIES),
    ]
    rows = []
    for name, level, scored in cases:
        flags = scored.bias >= thresholds[level]
        measures = (
            with_interval(measure, scored.gold, flags, scored.article) for measure in (precision, recall, macro_f1, mcc)
        )
        rows.append([name, level, f"{flags.mean():.1%}", *measures])
    return table(["Test set", "Sensitivity", "Flagged", "Precision", "Recall", "Macro-F1", "MCC"], rows)


def _types(sets: dict[str, Scored]) -> str:
    rows = {kind: [f"`{kind}`"] for kind in TYPES}
    for scored in sets.values():
        pairs = zip(scored.labelled, scored.served, strict=True)
        gold, guess = np.array([(gold.type, served.type) for gold, served in pairs if gold.type and served.type]).T
        for kind, row in rows.items():
            row.append(
                f"{f1(gold == kind, guess == kind):.3f} ({(gold == kind).sum()})" if kind in gold else "no labels"
            )
    return table(["Type", *(f"F1 on {name} (sentences)" for name in sets)], rows.values())


def _words(basil: Scored) -> str:
    cases = []
    for gold, served in zip(basil.labelled, basil.served, strict=True):
        words = word_spans(gold.text)
        marks = [(word.start - gold.start, word.end - gold.start) for word in served.words]
        pairs = zip(covered(words, gold.loaded or ()), covered(words, marks), strict=True)
        cases += [(*pair, served.type == "loaded_language", bool(gold.loaded) and served.flagged) for pair in pairs]
    truth, marked, loaded, found = np.array(cases).T
    rows = [
        ("Whole articles, the words of `loaded_language` marks", truth, marked & loaded),
        ("Flagged sentences that have a `lex` span, every marked word", truth[found], marked[found]),
    ]
    header = ["Words against BASIL's `lex` spans", "Precision", "Recall", "F1"]
    return table(header, [[name, precision(*row), recall(*row), f1(*row)] for name, *row in rows])


def _swap(analyzer: Analyzer, sets: dict[str, Scored]) -> str:
    """Every politician becomes one of the other party whom training never swapped in."""
    rng = random.Random(0)

    def swapped(document: Document) -> Document:
        swap = Swap(rng, find=("train", "test"), put=("test",))
        moved = [replace(swap.sentence(s), start=swap.offset(document.text, s.start)) for s in document.sentences]
        headline = document.headline and swap.sentence(document.headline)
        return replace(document, text=swap.text(document.text), sentences=moved, headline=headline)

    cases = {}
    for name, scored in sets.items():
        other = score(analyzer, [swapped(document) for document in scored.documents])
        named = [ours.text != theirs.text for ours, theirs in zip(scored.labelled, other.labelled, strict=True)]
        cases[name] = np.array([scored.flags, other.flags]).T[named]
    cases["All"] = np.concatenate([*cases.values()])
    rows = [
        [name, share(flags[:, 0] != flags[:, 1]), *(f"{s:.1%}" for s in flags.mean(axis=0))]
        for name, flags in cases.items()
    ]
    return table(["Sentences with a swapped name", "Flags that change", "Flagged before", "Flagged after"], rows)


def _by_lean(sets: dict[str, Scored]) -> str:
    rows = []
    for name, scored in sets.items():
        leans = np.array([document.lean for document in scored.documents])[scored.article]
        rows += [
            [name, label, share(scored.flags[leans == lean]), share(scored.gold[leans == lean])]
            for lean, label in LEANS.items()
            if lean in leans
        ]
    return table(["Test set", "Outlet", "Flagged", "Labelled biased"], rows)


def _baseline(data: Path, babe: Scored, basil: Scored) -> str:
    rows = []
    for name, load, scored, ours in (
        ("BABE", load_babe, babe, babe.bias >= 0.5),
        ("BASIL", load_basil, basil, basil.flags),
    ):
        train = [sentence for document in load(data, "train") for sentence in document.sentences]
        model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LogisticRegression(class_weight="balanced")
        ).fit([sentence.text for sentence in train], [sentence.biased for sentence in train])
        theirs = model.predict([sentence.text for sentence in scored.labelled])
        measures = [with_interval(measure, scored.gold, theirs, scored.article) for measure in (macro_f1, mcc)]
        rows.append([name, *measures, f"{mcnemar(scored.gold, ours, theirs):.1e}"])
    return table(["Test set", "TF-IDF macro-F1", "TF-IDF MCC", "McNemar's p, against HierBias"], rows)


def _context(analyzer: Analyzer, documents: Sequence[Document]) -> str:
    lines = [[Line(s.as_read, s.number, s.opens_paragraph) for s in document.sentences] for document in documents]
    gold = np.array([sentence.biased for document in documents for sentence in document.sentences])
    article = np.repeat(np.arange(len(documents)), [len(own) for own in lines])
    logits = {
        size: np.array([r.logits.bias[ANY] for own in lines for r in analyzer.hierbias.read(own, context=size)])
        for size in (1, 2, 4, 8, CONTEXT)
    }

    def gain(truth: np.ndarray, both: np.ndarray) -> float:
        return roc_auc_score(truth, both[:, 0]) - roc_auc_score(truth, both[:, 1])

    rows = [
        [
            size,
            roc_auc_score(gold, values),
            with_interval(gain, gold, np.c_[values, logits[1]], article) if size > 1 else "",
        ]
        for size, values in logits.items()
    ]
    return table(["Sentences in the window", "BASIL AUC", "Gain over one sentence"], rows)


def _calibration(sets: dict[str, Scored], plot: Path) -> str:
    figure = Figure((5, 4.2), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", linewidth=1)
    rows = []
    for (name, scored), marker in zip(sets.items(), "os^", strict=True):
        observed, predicted = calibration_curve(scored.gold, scored.bias, n_bins=10, strategy="quantile")
        axes.plot(predicted, observed, marker=marker, label=name)
        rows.append([name, float(np.abs(observed - predicted).mean())])
    axes.set(xlabel="Probability given", ylabel="Share labelled biased", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False)
    figure.savefig(plot)
    return table(["Test set", "Mean calibration error over deciles"], rows)
