"""Groups sentences into the passages that PRISM reads: a paragraph each, or an even part of a long one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, groupby

import numpy as np

from prism_local.text.quotes import is_quoted
from prism_local.text.sentences import Segment
from prism_models.prism.outlets import anonymous

PASSAGE_CHARS = 600


@dataclass(frozen=True)
class Passage:
    sentences: list[int]
    texts: list[str]
    quoted: list[bool]

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def own_voice(self) -> bool:
        """False when every sentence is a quotation, which says nothing of the writer's own position."""
        return not all(self.quoted)

    def only(self, keep: Sequence[bool]) -> "Passage":
        return Passage([*compress(self.sentences, keep)], [*compress(self.texts, keep)], [*compress(self.quoted, keep)])


def split_passages(text: str, segments: Sequence[Segment], inside: np.ndarray) -> list[Passage]:
    """Leaves out outlets' names, bylines and footers, unless the text is nothing else. `inside` marks quotations."""
    whole = {index: text[segment.start : segment.end] for index, segment in enumerate(segments)}
    texts = {index: kept for index, sentence in whole.items() if (kept := anonymous(sentence))} or whole
    passages = []
    for _, paragraph in groupby(texts, lambda index: segments[index].paragraph):
        indexes = list(paragraph)
        ends = list(accumulate(len(texts[index]) for index in indexes))
        parts = -(-ends[-1] // PASSAGE_CHARS)
        part_of = {i: (end - len(texts[i]) / 2) * parts // ends[-1] for i, end in zip(indexes, ends, strict=True)}
        for _, part in groupby(indexes, part_of.get):
            members = list(part)
            quoted = [is_quoted(text, inside, segments[index]) for index in members]
            passages.append(Passage(members, [texts[index] for index in members], quoted))
    return passages
