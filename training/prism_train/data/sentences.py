"""The one shape that every data set of sentences is loaded into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from prism_local.text.quotes import missing_marks, quoted_characters
from prism_local.text.sentences import split_sentences

Spans = tuple[tuple[int, int], ...]
CORPORA = ("voices", "babe", "basil", "typed")
"""The sets that are labelled for bias. Each draws the line in its own place."""


@dataclass(frozen=True)
class Labelled:
    """A label is None where nobody looked for it."""

    text: str
    biased: bool | None = None
    type: str | None = None
    loaded: Spans | None = None
    informational: Spans | None = None
    """Offsets in `text` of each kind of bias."""
    start: int = 0
    """The sentence's offset in its document."""
    corpus: str = "voices"
    own: bool | None = None
    """Whether it has bias that is the writer's."""
    near: bool = False
    """Biased, but so slightly that readers would differ."""
    voice: str | None = None
    """Whose words most of it is."""
    in_article: bool | None = None
    argues: bool | None = None
    source: Spans | None = None
    cue: Spans | None = None
    content: Spans | None = None
    number: int = 1
    """Its place in its article, from 1. The headline is 0."""
    opens_paragraph: bool = True
    marks: tuple[str, str] = ("", "")
    """The quotation marks to put around it, where it begins or ends within a quotation."""

    @property
    def as_read(self) -> str:
        return self.text.join(self.marks)


@dataclass(frozen=True)
class Document:
    text: str
    sentences: list[Labelled]
    lean: int | None = None
    """The outlet's rating."""
    stance: int | None = None
    """The article's own stance, where people judged it."""
    headline: Labelled | None = None

    @property
    def title(self) -> str | None:
        return self.headline.text if self.headline else None

    @property
    def lines(self) -> list[Labelled]:
        return [self.headline, *self.sentences] if self.headline else self.sentences


def placed(document: Document) -> Document:
    """Tells each sentence what serving would: where it stands, and whether in a quotation."""
    text, segments = document.text, split_sentences(document.text)
    inside = quoted_characters(text, segments)
    firsts = {segment.paragraph: segment.start for segment in reversed(segments)}.values()
    sentences = [
        replace(
            sentence, number=number, opens_paragraph=sentence.start in firsts,
            marks=missing_marks(text, inside, sentence.start, sentence.start + len(sentence.text)),
        )
        for number, sentence in enumerate(document.sentences, 1)
    ]  # fmt: skip
    return replace(document, sentences=sentences, headline=document.headline and replace(document.headline, number=0))


def unlabelled(text: str, title: str | None = None) -> Document:
    sentences = [Labelled(text[start:end], start=start) for start, end, _ in split_sentences(text)]
    return placed(Document(text, sentences, headline=Labelled(title) if title else None))


def fingerprint(text: str) -> str:
    """Equal for copies of a sentence that differ in case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", text.lower())


def covered(words: Iterable[tuple[int, int]], spans: Sequence[tuple[int, int]]) -> list[bool]:
    """For each word, whether a span touches it."""
    return [any(start < last and first < end for first, last in spans) for start, end in words]
