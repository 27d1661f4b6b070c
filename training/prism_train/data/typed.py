"""The project's model-labelled articles, which are the only source of framing and source restriction."""

from itertools import groupby
from pathlib import Path

from prism_train.data.allsides import load_articles
from prism_train.data.files import read_labels
from prism_train.data.sentences import Document, Labelled


def load_typed(data: Path, split: str) -> list[Document]:
    articles = load_articles(data)
    documents = []
    rows = (row for row in read_labels("bias/*.tsv") if row["split"] == split)
    for key, group in groupby(rows, lambda row: row["article"]):
        article, sentences = articles[key], []
        for row in group:
            start, kind = int(row["start"]), None if row["type"] == "none" else row["type"]
            sentences.append(Labelled(article.text[start : int(row["end"])], bool(kind), kind, start=start))
        documents.append(Document(article.text, sentences, article.lean))
    return documents
