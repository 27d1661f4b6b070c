"""Groups sentences into the passages that PRISM reads: a paragraph each, or an even part of a long one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from prism_local.quotes import is_quoted, quoted_characters
from prism_local.sentences import Segment

PASSAGE_CHARS = 600


@dataclass(frozen=True)
class Passage:
    text: str
    sentences: list[int]
    own_voice: bool
    """False when every sentence is a quotation, which says nothing of the writer's own position."""


def split_passages(text: str, segments: Sequence[Segment]) -> list[Passage]:
    inside = quoted_characters(text, segments)
    passages = []
    for _, paragraph in groupby(range(len(segments)), lambda index: segments[index].paragraph):
        indexes = list(paragraph)
        start, length = segments[indexes[0]].start, segments[indexes[-1]].end - segments[indexes[0]].start
        parts = -(-length // PASSAGE_CHARS)
        part_of = {i: ((segments[i].start + segments[i].end) // 2 - start) * parts // length for i in indexes}
        for _, part in groupby(indexes, part_of.get):
            members = list(part)
            own_voice = not all(is_quoted(text, inside, segments[index]) for index in members)
            passages.append(Passage(text[segments[members[0]].start : segments[members[-1]].end], members, own_voice))
    return passages
