"""A text, split once into what both models read."""

from dataclasses import dataclass

import numpy as np

from prism_local.errors import InputError, TooLargeError
from prism_local.text.passages import Passage, split_passages
from prism_local.text.quotes import quoted_characters
from prism_local.text.sentences import Segment, split_sentences
from prism_models.runtime.surrogates import find_surrogate

MAX_TEXT_CHARS = 500_000
MAX_SENTENCES = 10_000


@dataclass(frozen=True, eq=False)
class Document:
    text: str
    segments: list[Segment]
    quoted: np.ndarray
    """For each character, whether it lies in a quotation."""
    passages: list[Passage]

    @classmethod
    def split(cls, text: str) -> "Document":
        check_text(text)
        segments = split_sentences(text)
        if len(segments) > MAX_SENTENCES:
            raise TooLargeError(
                f"The text has {len(segments):,} sentences; the limit is {MAX_SENTENCES:,}. Send it in parts."
            )
        quoted = quoted_characters(text, segments)
        return cls(text, segments, quoted, split_passages(text, segments, quoted))

    @property
    def sentences(self) -> list[str]:
        return [self.text[segment.start : segment.end] for segment in self.segments]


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
