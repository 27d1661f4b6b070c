"""The project's articles that are model-labelled for the type of bias alone."""

from itertools import groupby
from pathlib import Path

from prism_train.data.allsides import load_articles
from prism_train.data.files import read_labels
from prism_train.data.sentences import Document, Labelled, placed

_OWN = {None: False, "source_restriction": True}


def load_typed(data: Path, split: str) -> list[Document]:
    articles = load_articles(data)
    documents = []
    rows = (row for row in read_labels("bias/*.tsv") if row["split"] == split)
    for key, group in groupby(rows, lambda row: row["article"]):
        article, sentences = articles[key], []
        for row in group:
            start, kind = int(row["start"]), None if row["type"] == "none" else row["type"]
            text, own = article.text[start : int(row["end"])], _OWN.get(kind)
            sentences.append(Labelled(text, bool(kind), kind, start=start, corpus="typed", own=own))
        documents.append(placed(Document(article.text, sentences, article.lean)))
    return documents
