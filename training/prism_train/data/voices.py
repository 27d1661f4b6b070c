"""The project's articles and headlines that are model-labelled for bias, its words, whose it is, and who speaks."""

import re
from itertools import accumulate, groupby
from pathlib import Path

from prism_train.data.allsides import Article, load_articles
from prism_train.data.files import read_labels
from prism_train.data.news2025 import load_news
from prism_train.data.sentences import Document, Labelled, Spans, placed, unlabelled

MAX_LOADED_WORDS = 4
"""A longer phrase that was given for framing is the gist of the sentence, and no loaded wording."""


def load_voices(data: Path, split: str, source: str = "*") -> list[Document]:
    """`source` is `2025` or `allsides`. Where only the headline was labelled, it has one sentence for context."""
    articles = load_news(data) | (load_articles(data) if source != "2025" else {})
    documents = []
    for key, rows in groupby(read_labels(f"voices/{source}.tsv"), lambda row: row["article"]):
        if (article := articles[key]).split == split:
            headline, *sentences = (_labelled(article, row) for row in rows)
            sentences = sentences or unlabelled(article.text).sentences[:1]
            documents.append(placed(Document(article.text, sentences, article.lean, headline=headline)))
    return documents


def _labelled(article: Article, row: dict[str, str]) -> Labelled:
    start = int(row["start"] or 0)
    text = article.text[start : int(row["end"])] if row["end"] else article.title
    if row["voice"] == "outside":
        return Labelled(text, start=start, in_article=False, argues=False)
    kind = row["type"] or None
    words = tuple((int(first), int(last)) for first, last in (span.split("-") for span in row["words"].split()))
    return Labelled(
        text, bool(kind), kind, _loaded(text, kind, words), None if kind else (), start,
        own=row["whose"] == "writer", near=row["grade"] == "near", voice=row["voice"], in_article=True,
        argues=row["argues"] == "1",
    )  # fmt: skip


def _loaded(text: str, kind: str | None, words: Spans) -> Spans | None:
    if kind == "framing" and words:
        return words if all(len(text[start:end].split()) <= MAX_LOADED_WORDS for start, end in words) else None
    return words if kind in (None, "loaded_language") else None


def load_written_sentences() -> list[Document]:
    """Model-written sentences of the kinds that the articles have too few of, with their biased words in brackets."""
    documents = []
    for row in read_labels("written/sentences.tsv"):
        parts = re.split(r"[\[\]]", row["text"])
        ends = list(accumulate(map(len, parts)))
        text, kind, words = "".join(parts), row["type"] or None, tuple(zip(ends[:-1:2], ends[1::2], strict=True))
        own = row["whose"] == "writer"
        documents.append(
            Document(text, [Labelled(text, bool(kind), kind, _loaded(text, kind, words), own=own, in_article=True)])
        )
    return documents
