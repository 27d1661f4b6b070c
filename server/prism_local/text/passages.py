"""Groups sentences into the passages that PRISM reads: a paragraph, several short ones, or a part of a long one."""

from collections.abc import Sequence

from prism_local.text.sentences import Segment

MIN_CHARS, MAX_CHARS = 200, 650


def split_passages(segments: Sequence[Segment]) -> list[range]:
    passages: list[range] = []
    for index, segment in enumerate(segments):
        if passages:
            start, last = segments[passages[-1].start].start, segments[index - 1]
            if (
                last.paragraph == segment.paragraph or last.end - start < MIN_CHARS
            ) and segment.end - start < MAX_CHARS:
                passages[-1] = range(passages[-1].start, index + 1)
                continue
        passages.append(range(index, index + 1))
    return passages
