"""PolNeAR (Newell et al. 2018): articles with every attribution marked as Source, Cue and Content."""

import functools
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from prism_local.text.quotes import quoted_characters
from prism_local.text.sentences import split_sentences
from prism_train.data.files import locate
from prism_train.data.sentences import Document, Labelled, Spans, placed

VALID_EVERY = 14
"""One of this many articles of the released `train` is for validation. The released `dev` is the test set."""


@dataclass(frozen=True)
class Attribution:
    source: Spans
    cue: Spans
    content: Spans


def load_polnear(data: Path, split: str) -> list[Document]:
    return [polnear_document(text, attributions) for text, attributions in load_attributions(data, split)]


def load_attributions(data: Path, split: str) -> list[tuple[str, list[Attribution]]]:
    """Each article's text, and the attributions of its first annotator."""
    files = _files(data)
    articles = []
    for name in sorted(files):
        part, folder, file = Path(name).parts[-3:]
        held_out = zlib.crc32(file.encode()) % VALID_EVERY == 0
        if folder == "text" and split == ("test" if part == "dev" else "valid" if held_out else "train"):
            stem = name.replace("/text/", "/attributions/").removesuffix(".txt")
            annotations = sorted(other for other in files if other.startswith(stem))
            articles += [(files[name], _attributions(files[first])) for first in annotations[:1]]
    return articles


def polnear_document(text: str, attributions: list[Attribution]) -> Document:
    """A sentence is others' words when half of its letters are Content, and `quoted` when half lie in quotations."""
    segments = split_sentences(text)
    inside = quoted_characters(text, segments)
    sentences = []
    for start, end, _ in segments:
        source, cue, content = (
            tuple(
                (max(first, start) - start, min(last, end) - start)
                for attribution in attributions
                for first, last in getattr(attribution, role)
                if first < end and start < last
            )
            for role in ("source", "cue", "content")
        )
        letters = [at for at in range(start, end) if text[at].isalnum()] or [start]
        theirs = sum(any(first <= at - start < last for first, last in content) for at in letters) >= len(letters) / 2
        voice = "writer" if not theirs else "quoted" if inside[letters].mean() >= 0.5 else "reported"
        sentences.append(Labelled(text[start:end], start=start, voice=voice, source=source, cue=cue, content=content))
    return placed(Document(text, sentences))


@functools.cache
def _files(data: Path) -> dict[str, str]:
    with tarfile.open(locate(data, "polnear/PolNeAR.tar.*"), "r|*") as archive:
        return {
            member.name: file.read().decode()
            for member in archive
            if ("/data/train/" in member.name or "/data/dev/" in member.name)
            and member.name.endswith((".txt", ".ann"))
            and (file := archive.extractfile(member))
        }


def _attributions(brat: str) -> list[Attribution]:
    spans, events = {}, []
    for key, description, *_ in (line.split("\t") for line in brat.split("\n") if "\t" in line):
        if key.startswith("T"):
            pieces = (piece.split() for piece in description.partition(" ")[2].split(";"))
            spans[key] = [(int(first), int(last)) for first, last in pieces]
        elif key.startswith("E"):
            events.append([argument.split(":") for argument in description.split()])

    def of(event: list[list[str]], role: str) -> Spans:
        return tuple(span for name, key in event if name.startswith(role) for span in spans.get(key, ()))

    return [Attribution(of(event, "Source"), of(event, "Cue"), of(event, "Content")) for event in events]
