"""Measures HierBias on the test sets, through `Analyzer`, with its own sentence splitting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

from prism_local import Analyzer, Sentence
from prism_local.analyzer import SENSITIVITIES
from prism_models.hierbias.aggregator import CONTEXT
from prism_models.hierbias.model import TYPES
from prism_models.runtime.wording import word_spans
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, Labelled, covered
from prism_train.data.typed import load_typed
from prism_train.figures import Blocks, f1, macro_f1, mcc, mcnemar, precision, recall, share, table, with_interval
from prism_train.party_swap import swap_parties, swapped_offset

LEANS = {-1: "Left", 0: "Center", 1: "Right"}


@dataclass(frozen=True)
class Scored:
    """A test set's labelled sentences, each with the most biased of the served sentences that it overlaps."""

    documents: Sequence[Document]
    served: list[Sentence]

    @property
    def labelled(self) -> list[Labelled]:
        return [sentence for document in self.documents for sentence in document.sentences]

    @property
    def gold(self) -> np.ndarray:
        return np.array([sentence.biased for sentence in self.labelled])

    @property
    def bias(self) -> np.ndarray:
        return np.array([sentence.bias for sentence in self.served])

    @property
    def flags(self) -> np.ndarray:
        return np.array([sentence.flagged for sentence in self.served])

    @property
    def article(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.documents)), [len(document.sentences) for document in self.documents])


def score(analyzer: Analyzer, documents: Sequence[Document]) -> Scored:
    served = []
    for document in tqdm(documents, "Scoring", leave=False, disable=None):
        sentences = analyzer.sentences(document.text)
        for gold in document.sentences:
            overlapping = [s for s in sentences if s.start < gold.start + len(gold.text) and gold.start < s.end]
            served.append(max(overlapping or sentences[:1], key=lambda sentence: sentence.bias))
    return Scored(documents, served)


def bias_figures(analyzer: Analyzer, data: Path, plot: Path) -> Blocks:
    babe, basil, typed = (score(analyzer, load(data, "test")) for load in (load_babe, load_basil, load_typed))
    sets = {"BABE": babe, "BASIL": basil, "Model-labelled": typed}
    version = f"Model `{analyzer.versions['hierbias']}`."
    return {
        "bias-detection": f"{_detection(analyzer, babe, basil, typed)}\n\n{version}",
        "bias-types": _types(analyzer, basil, typed),
        "bias-words": _words(basil),
        "bias-swap": _swap(analyzer, sets),
        "bias-lean": _by_lean({"BASIL": basil, "Model-labelled": typed}),
        "bias-baseline": _baseline(data, babe, basil),
        "bias-context": _context(analyzer, basil.documents),
        "bias-calibration": _calibration(sets, plot),
    }


def _detection(analyzer: Analyzer, babe: Scored, basil: Scored, typed: Scored) -> str:
    cases = [("BABE, single sentences", "0.5", babe, 0.5)]
    for name, scored in (("BASIL articles", basil), ("Model-labelled articles", typed)):
        cases += [(name, level, scored, analyzer.hierbias.settings["thresholds"][level]) for level in SENSITIVITIES]
    measures = (precision, recall, macro_f1, mcc)
    rows = [
        [
            name,
            level,
            f"{(s.bias >= at).mean():.1%}",
            *(with_interval(m, s.gold, s.bias >= at, s.article) for m in measures),
        ]
        for name, level, s, at in cases
    ]
    return table(["Test set", "Threshold", "Flagged", "Precision", "Recall", "Macro-F1", "MCC"], rows)


def _types(analyzer: Analyzer, basil: Scored, typed: Scored) -> str:
    """The type of every biased sentence, flagged or not, so the report's rule that hides a type is set aside."""
    settings = analyzer.hierbias.settings
    analyzer.hierbias.settings = settings | {"thresholds": dict.fromkeys(SENSITIVITIES, 0.0)}
    rescored = [score(analyzer, scored.documents) for scored in (basil, typed)]
    analyzer.hierbias.settings = settings
    cases = [
        (gold.type, served.type, source)
        for source, scored in enumerate(rescored)
        for gold, served in zip(scored.labelled, scored.served, strict=True)
        if gold.type
    ]
    gold, guess, source = map(np.array, zip(*cases, strict=True))
    rows: list[list[object]] = []
    for kind in TYPES:
        row: list[object] = [f"`{kind}`", f1(gold == kind, guess == kind)]
        for part in (source == 0, source == 1):
            count = (gold[part] == kind).sum()
            row.append(f"{f1(gold[part] == kind, guess[part] == kind):.3f} ({count})" if count else "no labels")
        rows.append(row)
    macro = with_interval(lambda a, b: float(np.mean([f1(a == kind, b == kind) for kind in TYPES])), gold, guess)
    header = ["Type", "F1, both sets", "On BASIL's annotators' labels (sentences)", "On model labels (sentences)"]
    return table(header, [*rows, ["Macro", macro, "", ""]])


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
    def swapped(document: Document) -> Document:
        moved = [
            replace(s, text=swap_parties(s.text), start=swapped_offset(document.text, s.start))
            for s in document.sentences
        ]
        return replace(document, text=swap_parties(document.text), sentences=moved)

    changed, named = {}, {}
    for name, scored in sets.items():
        changed[name] = scored.flags != score(analyzer, [swapped(document) for document in scored.documents]).flags
        named[name] = np.array([swap_parties(sentence.text) != sentence.text for sentence in scored.labelled])
    changed["All"], named["All"] = np.concatenate([*changed.values()]), np.concatenate([*named.values()])
    header = ["Flags that change", "Of sentences with a swapped name", "Of all sentences"]
    return table(header, [[name, share(changed[name][named[name]]), share(changed[name])] for name in changed])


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
    model = analyzer.hierbias
    encoded = [model.encode([sentence.text for sentence in document.sentences]) for document in documents]
    gold = np.array([sentence.biased for document in documents for sentence in document.sentences])
    article = np.repeat(np.arange(len(documents)), [len(items) for items in encoded])
    logits = {
        size: np.concatenate([model.logits(items, size)[0] for items in encoded]) for size in (1, 2, 4, 8, CONTEXT)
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
