"""BABE (Spinde et al. 2021) and annolexical (Horych et al. 2025): single sentences labelled for lexical bias."""

import ast
import csv
import random
import re
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet

from prism_train.data.files import locate
from prism_train.data.sentences import Document, Labelled, fingerprint

VALID_SENTENCES = 300
"""Held out of BABE's training file, by a seed that no run changes."""


def load_babe(data: Path, split: str) -> list[Document]:
    test = _read(locate(data, "babe/babe_test_annomatic.csv"))
    if split == "test":
        return test
    taken = {fingerprint(document.text) for document in test}
    rest = _read(locate(data, "babe/babe_train_dev_annomatic.csv"))
    rest = list({key: d for d in rest if (key := fingerprint(d.text)) not in taken}.values())
    random.Random(0).shuffle(rest)
    return rest[:VALID_SENTENCES] if split == "valid" else rest[VALID_SENTENCES:]


def load_annolexical(data: Path) -> list[Document]:
    rows = pyarrow.parquet.read_table(locate(data, "annolexical/anno-lexical-train.parquet")).to_pylist()
    return [Document(row["text"], [_labelled(row["text"], bool(row["label"]))]) for row in rows]


def _read(path: Path) -> list[Document]:
    documents = []
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            sentence = _labelled(row["text"], row["label"] == "1")
            words = ast.literal_eval(row.get("biased_words") or "[]") if sentence.biased else []
            spans = tuple(m.span() for w in words for m in re.finditer(rf"\b{re.escape(w)}\b", row["text"], re.I))
            if spans or not sentence.biased:
                sentence = replace(sentence, loaded=spans)
            documents.append(Document(row["text"], [sentence]))
    return documents


def _labelled(text: str, biased: bool) -> Labelled:
    kind, own = ("loaded_language", None) if biased else (None, False)
    return Labelled(text, biased, kind, corpus="babe", own=own, in_article=True)
