"""A text, split once into what both models read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from prism_local.errors import InputError, TooLargeError
from prism_local.text.passages import split_passages
from prism_local.text.quotes import missing_marks, quoted_characters
from prism_local.text.sentences import MAX_SENTENCE_CHARS, Segment, split_sentences
from prism_models.hierbias.model import Line, Reading
from prism_models.runtime.surrogates import find_surrogate, replace_surrogates

MAX_TEXT_CHARS = 500_000
MAX_SENTENCES = 10_000

Quotations = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Document:
    text: str
    segments: list[Segment]
    quoted: np.ndarray
    """For each character, whether it lies in a quotation."""
    passages: list[range]
    """Indexes of `segments`."""
    headline: "Document | None" = None
    """The title, as one sentence."""

    @classmethod
    def split(cls, text: str, title: str | None = None, quotations: Quotations = ()) -> "Document":
        """`quotations` are those that markup showed, and that have no marks in the text."""
        check_text(text)
        segments = split_sentences(text)
        if len(segments) > MAX_SENTENCES:
            raise TooLargeError(
                f"The text has {len(segments):,} sentences; the limit is {MAX_SENTENCES:,}. Send it in parts."
            )
        quoted = quoted_characters(text, segments)
        for start, end in quotations:
            quoted[start:end] = True
        return cls(text, segments, quoted, split_passages(segments), cls._headline(title or ""))

    @classmethod
    def _headline(cls, title: str) -> "Document | None":
        if not (parts := split_sentences(title[:MAX_SENTENCE_CHARS])):
            return None
        whole = [Segment(parts[0].start, parts[-1].end, 0)]
        return cls(replace_surrogates(title), whole, quoted_characters(title, whole), [range(1)])

    @cached_property
    def sentences(self) -> list[str]:
        return [self.text[segment.start : segment.end] for segment in self.segments]

    @cached_property
    def lines(self) -> list[Line]:
        """The headline, if there is one, and then the sentences, as the encoders read them."""
        lines = [self.headline.lines[0]._replace(number=0)] if self.headline else []
        for index, (start, end, paragraph) in enumerate(self.segments):
            text = self.text[start:end].join(missing_marks(self.text, self.quoted, start, end))
            lines.append(Line(text, index + 1, not index or self.segments[index - 1].paragraph != paragraph))
        return lines

    def quoted_share(self, start: int, end: int) -> float:
        """Of the letters and digits between two offsets."""
        if not self.quoted[start:end].any():
            return 0.0
        return float(self.quoted[[at for at in range(start, end) if self.text[at].isalnum()] or [start]].mean())


@dataclass(frozen=True, eq=False)
class ReadDocument:
    """A document after HierBias's first reading, which both the marks and the stance start from."""

    document: Document
    headline: Reading | None
    sentences: list[Reading]
    """All of them, or the first few."""
    in_article: list[bool]

    @property
    def article(self) -> list[Reading]:
        """The headline and the sentences, without comments, teasers and appeals."""
        return [*filter(None, [self.headline]), *compress(self.sentences, self.in_article)]


def check_quotations(text: str, quotations: Iterable[tuple[int, int]]) -> Quotations:
    spans = tuple((start, end) for start, end in quotations)
    if not all(0 <= start <= end <= len(text) for start, end in spans):
        raise InputError("A quotation's `start` and `end` must lie in the text, in that order.")
    return spans


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_TEXT_CHARS:
        raise TooLargeError(
            f"The text has {len(text):,} characters; the limit is {MAX_TEXT_CHARS:,}. Send it in parts."
        )
    if not text.strip():
        raise InputError("The text is empty. Give at least one sentence.")
    if (offset := find_surrogate(text)) is not None:
        raise InputError(f"The text has half of a surrogate pair at offset {offset}. Remove it.")
