"""Turns HierBias's readings into the report's sentences: which are flagged, whose bias it is, and in which words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_local.marks.speakers import Speaker, find_speakers, heard, source_phrases
from prism_local.marks.words import Phrase, phrases
from prism_local.report import Sentence, Source, Span
from prism_local.text.document import Document, ReadDocument
from prism_models.hierbias.classes import TYPES, WEAK_SOURCING
from prism_models.hierbias.model import Reading
from prism_models.hierbias.second import Bias, Calibration, Candidate, SecondReading
from prism_models.runtime.wording import word_spans


@dataclass(frozen=True)
class Marks:
    headline: Sentence | None
    sentences: list[Sentence]
    sources: list[Source]


def mark(read: ReadDocument, second: SecondReading, sensitivity: str) -> Marks:
    document, calibration = read.document, second.calibration
    judged = to_judge(read)
    biases = {own.reading.line.number: bias for own, bias in zip(judged, second.judge(judged), strict=True)}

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


def to_judge(read: ReadDocument) -> list[Candidate]:
    """The article's own lines. A rule or a row of figures has no words to be biased with."""
    candidates, document = [], read.document
    for reading in read.article:
        if any(map(str.isalpha, reading.line.text)):
            part, index = (document, reading.line.number - 1) if reading.line.number else (document.headline, 0)
            assert part
            share = part.quoted_share(*part.segments[index][:2])
            candidates.append(
                Candidate(reading, share < 1, share > 0 or reading.voice != "writer", len(document.lines) == 1)
            )
    return candidates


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
        probability, voice, kind, words = round(bias.probability, 4) if bias else 0.0, self.voice, None, []
        if flagged := probability >= threshold:
            assert bias
            kind = self._type(bias, calibration)
            chances = bias.logits.role("informational" if kind == "informational" else "loaded")
            quoted = self.document.quoted[[start + first for first, _ in word_spans(text)]]
            if bias.is_own:
                voice = "writer"
                # Words in quotation marks are the writer's only as scare quotes, and then they are the worst.
                chances = chances if quoted[chances.argmax()] else chances * ~quoted
            elif voice != "quoted":
                voice = "quoted" if quoted[chances.argmax()] or voice == "writer" else "reported"
            words = self._words(text, kind, chances, calibration.word_threshold)
        speaker = self.speaker.name if self.speaker and voice != "writer" else None
        return Sentence(
            text, start, end, probability, flagged, kind, [Span(start + a, start + b) for a, b in words],
            voice == "quoted", voice, speaker, self.in_article,
        )  # fmt: skip

    def _type(self, bias: Bias, calibration: Calibration) -> str:
        """Weak sourcing is the writer's choice, and a claim with a named source does not have it."""
        if bias.is_own and bias.weak_sourcing > bias.probability / 2 and not (self.speaker and self.speaker.named):
            return TYPES[WEAK_SOURCING]
        return TYPES[(bias.logits.types[:WEAK_SOURCING] + calibration.type_offsets).argmax()]

    def _words(self, text: str, kind: str, chances: np.ndarray, threshold: float) -> list[Phrase]:
        if kind == "source_restriction":
            return source_phrases(text, self.reading)[:1]
        # Loaded language always lies in some word. The other types often lie in none.
        return phrases(text, chances >= (min(threshold, chances.max()) if kind == "loaded_language" else 0.5))
