"""One outlet's telling of a story: as it was given, and as the small models read it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from prism_local.analyzer import Analyzer
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.outlets import Rating, outlet_name
from prism_local.stories.report import Excerpt
from prism_local.text.document import Document
from prism_models.runtime.embedder import unit

ON_STORY = 0.3
"""The least similarity of a sentence to the story. A site's furniture lies under it."""


@dataclass(frozen=True)
class Entry:
    id: str
    """What the user knows it by: a file, a row's id, an address or the library's id."""
    article: NewArticle
    rating: Rating | None = None

    @cached_property
    def outlet(self) -> str | None:
        return outlet_name(self.article.url, self.article.outlet)


@dataclass(frozen=True, eq=False)
class Telling:
    number: int
    entry: Entry
    document: Document
    in_article: list[bool]
    vectors: np.ndarray
    """(lines, width): of the headline, if there is one, and of every sentence."""

    @classmethod
    def read(cls, analyzer: Analyzer, number: int, entry: Entry) -> "Telling":
        read = analyzer.read(entry.article.text, entry.article.title, entry.article.quotations)
        vectors = np.array(analyzer.finder.embed([line.text for line in read.document.lines]))
        return cls(number, entry, read.document, read.in_article, vectors)

    @property
    def publisher(self) -> str:
        """Equal for two articles of one outlet."""
        return (self.entry.outlet or f"#{self.number}").casefold()

    @property
    def sentence_vectors(self) -> np.ndarray:
        return self.vectors[bool(self.document.headline) :]

    @cached_property
    def gist(self) -> np.ndarray:
        return unit(self.sentence_vectors[self.in_article].sum(axis=0))

    def on_story(self, story: np.ndarray) -> list[int]:
        """The indexes of the article's own sentences that concern the story, which is a unit vector."""
        return np.flatnonzero((self.sentence_vectors @ story >= ON_STORY) & self.in_article).tolist()

    def excerpt(self, index: int) -> Excerpt:
        start, end, _ = self.document.segments[index]
        return Excerpt(self.number, self.document.text[start:end], start, end)


def without_headline(article: NewArticle) -> NewArticle:
    """A file or a pasted text starts with its headline, which must not count a second time as a sentence."""
    first, _, rest = article.text.partition("\n")
    if not rest.strip() or re.sub("^#+ ", "", " ".join(first.split())) != article.title:
        return article
    cut = len(article.text) - len(rest.lstrip())
    quotations = tuple((max(start - cut, 0), end - cut) for start, end in article.quotations if end > cut)
    return replace(article, text=article.text[cut:], quotations=quotations)
