"""`Analyzer` loads the models once and turns text or markup into a report."""

import copy
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import Article, extract_article
from prism_local.language import is_foreign
from prism_local.marks.sentences import mark, to_judge
from prism_local.report import Report, Sentence, Span, Summary, TopicStance
from prism_local.stance.reading import TOP_M, Found, StanceFinder
from prism_local.stance.sides import overall_lean
from prism_local.text.document import Document, Quotations, ReadDocument, check_quotations, check_text
from prism_local.userdata.chosen_pack import pack_file
from prism_models.hierbias.model import HierBias
from prism_models.hierbias.second import SecondReading
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.reader import Reader
from prism_models.runtime.device import load_on_device
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.memo import Memo
from prism_models.runtime.store import KINDS, model_folders

SENSITIVITIES = ("cautious", "balanced", "sensitive")
MAX_TOKENS = 130_000
"""Bounds the time. Prose of `MAX_TEXT_CHARS` has fewer, but random letters have several times as many."""
REMEMBERED_TEXTS = 24
TEXT_FAULTS = (InputError, ValueError, LookupError, ArithmeticError, RecursionError)
"""What one odd text can cause. A failing device or a lack of memory would spoil every text, and so ends the run."""
GROUP_TEXTS, GROUP_CHARS = 8, 100_000
"""How many texts fill the encoders' batches together, and how long they may be in all."""


class Given(NamedTuple):
    """All of an article that affects its report."""

    text: str
    title: str | None = None
    quotations: Quotations = ()


class Analyzer:
    """Safe to share between threads.

    `device` is auto, cpu or cuda. `models` is a folder written by `prism-train export`, if not the shipped
    models. `pack` is a topic pack's file or name, if not the one that `prism-local topics use` chose.
    """

    def __init__(self, device: str = "auto", models: Path | str | None = None, pack: Path | str | None = None) -> None:
        topics = Pack.load(pack_file(pack))
        folders = model_folders(KINDS, Path(models) if models else None)

        def load(name: str) -> tuple[HierBias, Reader, Embedder]:
            return (
                HierBias(folders["hierbias"], name),
                Reader(folders["prism"], name),
                Embedder(folders["embedder"], name),
            )

        (self.hierbias, self.reader, self.embedder), self.device = load_on_device(device, load)
        self.second_reading = SecondReading(self.reader, self.hierbias.settings)
        self._articles = Memo[tuple[str | bytes, str | None], Article | None](
            lambda pages: starmap(extract_article, pages), REMEMBERED_TEXTS
        )
        self._documents = Memo[Given, Document](lambda asked: map(self._split, asked), REMEMBERED_TEXTS)
        self._readings = Memo[tuple[Given, int | None], ReadDocument](
            lambda asked: starmap(self._read, asked), REMEMBERED_TEXTS
        )
        self._use(topics)

    def _use(self, pack: Pack) -> None:
        self.pack, self.finder = pack, StanceFinder(self.reader, self.embedder, pack)
        self.versions = {
            "hierbias": self.hierbias.version,
            "prism": self.reader.version,
            "embedder": self.embedder.version,
            "pack": pack.version,
        }
        """Of every model and the pack. Whatever keeps a result takes its key from these."""
        # Pickled, so that a caller who changes a report changes only a copy.
        self._reports = Memo[tuple[Given, str, bool, int | None], bytes](
            lambda asked: [pickle.dumps(self._report(*arguments)) for arguments in asked], REMEMBERED_TEXTS
        )

    @property
    def reported_versions(self) -> dict[str, str]:
        """A report's `models`."""
        return {name: self.versions[name] for name in ("hierbias", "prism", "pack")}

    def with_pack(self, pack: Pack) -> "Analyzer":
        """An analyzer that shares this one's models and reads another pack."""
        other = copy.copy(self)
        other._use(pack)
        return other

    def analyze(
        self,
        text: str,
        *,
        title: str | None = None,
        url: str | None = None,
        sensitivity: str = "balanced",
        stance: bool = True,
        quotations: Iterable[tuple[int, int]] = (),
        first: int | None = None,
    ) -> Report:
        """The report on a plain text. Without `stance` it has no topics. `url` is only passed through.

        `quotations` are the offsets of those that have no marks, such as block quotations. With `first`, the report has
        the headline and only so many sentences, marked as they will be in the whole report, and no topics.
        """
        if first is not None and first < 1:
            raise InputError(f"first is {first}. It must be at least 1.")
        asked = _given(text, title, quotations), _checked(sensitivity), stance and not first, first
        return replace(pickle.loads(self._reports([asked])[0]), url=url)

    def analyze_many(self, texts: Iterable[str], *, sensitivity: str = "balanced") -> Iterator[Report]:
        """A report for each text, lazily and in order. A bad text's has the status `error` and a `problem`."""
        if isinstance(texts, str | bytes):
            raise InputError("Give a list of texts, or call `analyze` for a single one.")
        return self._many(iter(texts), _checked(sensitivity))

    def _many(self, texts: Iterator[str], sensitivity: str) -> Iterator[Report]:
        while group := list(islice(texts, GROUP_TEXTS)):
            with suppress(*TEXT_FAULTS):  # The text that caused it fails again below, by itself.
                self.prepare([Given(text) for text in group])
            for text in group:
                try:
                    yield self.analyze(text, sensitivity=sensitivity)
                except TEXT_FAULTS as error:
                    yield self.failure(error, sensitivity)

    def prepare(self, articles: Sequence[Given]) -> None:
        """Encodes several articles' sentences in shared batches, for the analyses that follow. It skips a bad text."""
        documents, room = {}, GROUP_CHARS
        for given in articles:
            with suppress(*TEXT_FAULTS):
                if len(_given(*given).text) <= room and not is_foreign(given.text):
                    documents[given] = self._documents([given])[0]
                    room -= len(given.text)
        self.hierbias.encode([line.text for document in documents.values() for line in document.lines])
        read = self._readings([(given, None) for given in documents])
        self.second_reading.judge([candidate for one in read for candidate in to_judge(one)])
        self.finder.embed([reading.line.text for one in read for reading in one.article])

    def failure(self, cause: Exception, sensitivity: str) -> Report:
        """The report on one of many texts that could not be analysed."""
        unexpected = f"The analysis failed with {cause!a}. Please report it."
        problem = str(cause) if isinstance(cause, InputError) else unexpected
        return replace(self._empty_report(None, None, sensitivity), status="error", problem=problem)

    def _report(self, given: Given, sensitivity: str, stance: bool, first: int | None) -> Report:
        report = replace(self._empty_report(given.title, None, sensitivity), text=given.text)
        if is_foreign(given.text):
            return replace(report, status="unsupported_language")
        (read,) = self._readings([(given, first)])
        marks = mark(read, self.second_reading, sensitivity)
        topics = self._topics(given) if stance else []
        own = [sentence.flagged for sentence in marks.sentences if sentence.voice == "writer" and sentence.in_article]
        summary = Summary(
            len(read.document.segments), sum(sentence.flagged for sentence in marks.sentences),
            round(sum(own) / len(own), 4) if own else 0.0, overall_lean(topics), sum(own),
        )  # fmt: skip
        quotations = [Span(*quotation) for quotation in given.quotations]
        return replace(report, **vars(marks), topics=topics, summary=summary, quotations=quotations)

    def analyze_html(
        self,
        html: str | bytes,
        *,
        title: str | None = None,
        url: str | None = None,
        sensitivity: str = "balanced",
        stance: bool = True,
        first: int | None = None,
    ) -> Report:
        """The report on the article in a page's markup. Nothing is fetched."""
        report = self._empty_report(title, url, sensitivity)
        (article,) = self._articles([(html, url)])
        if article is None:
            return replace(report, status="not_article")
        return self.analyze(
            article.text, title=title or article.title, url=url, sensitivity=sensitivity, stance=stance,
            quotations=article.quotations, first=first,
        )  # fmt: skip

    def sentences(self, text: str, sensitivity: str = "balanced", *, title: str | None = None) -> list[Sentence]:
        """The report's `sentences` alone, for an English text."""
        return mark(self.read(text, title), self.second_reading, _checked(sensitivity)).sentences

    def stance(
        self, text: str, *, title: str | None = None, quotations: Iterable[tuple[int, int]] = ()
    ) -> tuple[list[TopicStance], float | None]:
        """The report's `topics` and `summary.lean` alone, for an English text."""
        topics = self._topics(_given(text, title, quotations))
        return topics, overall_lean(topics)

    def embed(
        self, text: str, m: int = TOP_M, *, title: str | None = None, quotations: Iterable[tuple[int, int]] = ()
    ) -> np.ndarray:
        """PRISM's sparse embedding, in the order of `pack.topics`: right minus left on the top `m`, zero elsewhere."""
        if m < 1:
            raise InputError(f"m is {m}. It must be at least 1.")
        found = self.find(text, title, quotations)
        return self.finder.embedding(found, m) if found else np.zeros(len(self.pack.topics), np.float32)

    def read(self, text: str, title: str | None = None, quotations: Iterable[tuple[int, int]] = ()) -> ReadDocument:
        """The text after HierBias's first reading. Every method shares it, so a text is split and encoded once."""
        return self._readings([(_given(text, title, quotations), None)])[0]

    def find(self, text: str, title: str | None = None, quotations: Iterable[tuple[int, int]] = ()) -> Found | None:
        """How much the text, and each of its sentences, concerns each topic."""
        return self.finder.find(self.read(text, title, quotations))

    def _topics(self, given: Given) -> list[TopicStance]:
        return self.finder.topics(found) if (found := self.find(*given)) else []

    def _split(self, given: Given) -> Document:
        document = Document.split(*given)
        if len(given.text.encode()) > MAX_TOKENS and (tokens := self.hierbias.count_tokens(given.text)) > MAX_TOKENS:
            raise TooLargeError(f"The text has {tokens:,} tokens; the limit is {MAX_TOKENS:,}. Send it in parts.")
        return document

    def _read(self, given: Given, first: int | None) -> ReadDocument:
        (document,) = self._documents([given])
        readings = self.hierbias.read(document.lines, first and first + bool(document.headline))
        headline = readings.pop(0) if document.headline else None
        in_article = [reading.in_article >= self.second_reading.calibration.in_article for reading in readings]
        return ReadDocument(document, headline, readings, in_article)

    def _empty_report(self, title: str | None, url: str | None, sensitivity: str) -> Report:
        return Report("ok", "", self.reported_versions, title, url, _checked(sensitivity))


def load_analyzer(device: str, models: Path | str | None, pack: Pack) -> Analyzer:
    """For a pack that came from another process, whatever this machine's user has chosen."""
    analyzer = Analyzer(device, models, DEFAULT_PACK)
    return analyzer if analyzer.pack == pack else analyzer.with_pack(pack)


def _given(text: str, title: str | None, quotations: Iterable[tuple[int, int]]) -> Given:
    check_text(text)
    if not isinstance(title, str | None):
        raise InputError(f"The title must be a string, not {type(title).__name__}.")
    return Given(text, title, check_quotations(text, quotations))


def _checked(sensitivity: str) -> str:
    if sensitivity not in SENSITIVITIES:
        raise InputError(f"Unknown sensitivity. Use one of: {', '.join(SENSITIVITIES)}.")
    return sensitivity
