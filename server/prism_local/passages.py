"""Groups sentences into the passages that PRISM reads: a paragraph each, or an even part of a long one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby

from prism_local.quotes import is_quoted, quoted_characters
from prism_local.sentences import Segment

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
            texts = [text[segments[index].start : segments[index].end] for index in members]
            passages.append(Passage(members, texts, [is_quoted(text, inside, segments[index]) for index in members]))
    return passages
