"""Turns HierBias's readings into the report's sentences: which are flagged, whose bias it is, and in which words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_local.marks.speakers import Speaker, find_speakers, heard, source_phrases
from prism_local.marks.words import Phrase, phrases
from prism_local.report import Sentence, Source, Span
from prism_local.text.document import Document, ReadDocument
from prism_models.hierbias.classes import TYPES
from prism_models.hierbias.model import Reading
from prism_models.hierbias.second import Bias, Calibration, SecondReading
from prism_models.runtime.wording import word_spans


@dataclass(frozen=True)
class Marks:
    headline: Sentence | None
    sentences: list[Sentence]
    sources: list[Source]


def mark(read: ReadDocument, second: SecondReading, sensitivity: str) -> Marks:
    document, calibration = read.document, second.calibration
    judged = to_judge(read)
    biases = {
        r.line.number: bias for r, bias in zip(judged, second.judge(judged, len(document.lines) == 1), strict=True)
    }

    def sentences(
        part: Document, readings: Sequence[Reading], in_article: Sequence[bool]
    ) -> tuple[list[Sentence], list[Speaker | None]]:
        voices = [_voice(part, index, reading) for index, reading in enumerate(readings)]
        speakers = [
            s if kept else None for s, kept in zip(find_speakers(part, readings, voices), in_article, strict=True)
        ]
        lines = map(_Line, [part] * len(readings), range(len(readings)), readings, voices, speakers, in_article)
        return [
            line.sentence(biases.get(line.reading.line.number), calibration, sensitivity) for line in lines
        ], speakers

    body, speakers = sentences(document, read.sentences, read.in_article)
    headline = (
        sentences(document.headline, [read.headline], [True])[0][0] if document.headline and read.headline else None
    )
    return Marks(headline, body, heard(speakers))


def to_judge(read: ReadDocument) -> list[Reading]:
    """The article's own lines. A rule or a row of figures has no words to be biased with."""
    return [reading for reading in read.article if any(map(str.isalpha, reading.line.text))]


def _voice(document: Document, index: int, reading: Reading) -> str:
    """Whose words most of a sentence is."""
    start, end, _ = document.segments[index]
    return "quoted" if document.quoted_share(start, end) >= 0.5 else reading.voice


@dataclass(frozen=True)
class _Line:
    document: Document
    index: int
    reading: Reading
    voice: str
    speaker: Speaker | None
    in_article: bool

    def sentence(self, bias: Bias | None, calibration: Calibration, sensitivity: str) -> Sentence:
        start, end, _ = self.document.segments[self.index]
        text, threshold = self.document.text[start:end], calibration.thresholds[sensitivity]
        quoted = self.document.quoted[[start + first for first, _ in word_spans(text)]]
        own = round(bias.own, 4) if bias and not quoted.all() else 0.0
        others = round(bias.others, 4) if bias and (self.voice != "writer" or quoted.any()) else 0.0
        voice, kind, words = self.voice, None, []
        if flagged := max(own, others) >= threshold:
            assert bias
            kind = self._type(bias, calibration, own >= threshold)
            chances = bias.logits.role("informational" if kind == "informational" else "loaded")
            if own >= threshold:
                voice = "writer"
                # Words in quotation marks are the writer's only as scare quotes, and then they are the worst.
                chances = chances if quoted[chances.argmax()] else chances * ~quoted
            elif voice != "quoted":
                voice = "quoted" if quoted[chances.argmax()] or voice == "writer" else "reported"
            words = self._words(text, kind, chances, calibration.word_threshold)
        speaker = self.speaker.name if self.speaker and voice != "writer" else None
        return Sentence(
            text, start, end, max(own, others), flagged, kind, [Span(start + a, start + b) for a, b in words],
            voice == "quoted", voice, speaker, self.in_article,
        )  # fmt: skip

    def _type(self, bias: Bias, calibration: Calibration, is_own: bool) -> str:
        """Weak sourcing is the writer's choice, and a claim with a named source does not have it."""
        logits = bias.logits.types + calibration.type_offsets
        if not is_own or self.speaker and self.speaker.named:
            logits[TYPES.index("source_restriction")] = -np.inf
        return TYPES[logits.argmax()]

    def _words(self, text: str, kind: str, chances: np.ndarray, threshold: float) -> list[Phrase]:
        if kind == "source_restriction":
            return source_phrases(text, self.reading)[:1]
        if kind == "loaded_language":
            threshold = min(threshold, chances.max())
        return phrases(text, chances >= (0.5 if kind == "informational" else threshold))
