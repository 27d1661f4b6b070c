"""Finds a pack's topics by their words, for `topics show --find` and the Topics page."""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing

from prism_models.pack import Topic


def find_topics(topics: Sequence[Topic], query: str) -> list[Topic]:
    """Those that hold every word of `query`, whatever its ending, case or accents, as in the library's search."""
    if not (words := _words(query)):
        return list(topics)
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE topics USING fts5(words, tokenize='porter unicode61')")
        texts = (" ".join(_words(f"{topic.name} {topic.description} {topic.left} {topic.right}")) for topic in topics)
        db.executemany("INSERT INTO topics (rowid, words) VALUES (?, ?)", enumerate(texts))
        match = " ".join(f'"{word}"' for word in words)
        return [topics[at] for (at,) in db.execute("SELECT rowid FROM topics(?) ORDER BY rowid", [match])]


def _words(text: str) -> list[str]:
    """Without apostrophes, which keyboards type in several ways. The stemmer then takes a possessive for a plural."""
    return re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFKC", text)))
