"""BABE (Spinde et al. 2021) and annolexical (Horych et al. 2025): single sentences labelled for lexical bias."""

import ast
import csv
import random
import re
import warnings
from dataclasses import replace
from pathlib import Path

import openpyxl
import pyarrow.parquet

from prism_local.text.sentences import split_sentences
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


def with_context(data: Path, documents: list[Document]) -> list[Document]:
    """Puts each BABE sentence whose article is in the MBIC file between its neighbours, which get no label."""
    rows = openpyxl.load_workbook(locate(data, "babe/final_labels_MBIC.xlsx"), read_only=True).worksheets[0].values
    with warnings.catch_warnings(action="ignore"):  # About a spreadsheet extension that we do not read.
        header, *cells = rows
    articles = {fingerprint(str(row[header.index("text")])): str(row[header.index("article")] or "") for row in cells}
    result = []
    for document in documents:
        key = fingerprint(document.text)
        article = articles.get(key, "")
        sentences = [Labelled(article[start:end]) for start, end, _ in split_sentences(article)]
        keys = [fingerprint(sentence.text) for sentence in sentences]
        if key in keys:
            at = keys.index(key)
            around = [*sentences[max(0, at - 1) : at], *document.sentences, *sentences[at + 1 : at + 2]]
            document = replace(document, sentences=around)
        result.append(document)
    return result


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
    return Labelled(text, biased, "loaded_language" if biased else None)
