"""`Analyzer` loads the models once and turns text or markup into a report."""

import copy
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import repeat, starmap
from pathlib import Path

import numpy as np

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import Article, extract_article
from prism_local.language import is_foreign
from prism_local.report import Report, Sentence, Span, Summary, TopicStance
from prism_local.stance.reader import TOP_M, Retrieved, StanceReader
from prism_local.stance.sides import judge, overall_lean
from prism_local.text.document import Document, check_text
from prism_local.text.quotes import is_quoted
from prism_local.userdata.chosen_pack import pack_file
from prism_models.hierbias.model import HierBias
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.prism.cross_encoder import CrossEncoder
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


class Analyzer:
    """Safe to share between threads.

    `device` is auto, cpu or cuda. `models` is a folder written by `prism-train export`, if not the shipped
    models. `pack` is a topic pack's file or name, if not the one that `prism-local topics use` chose.
    """

    def __init__(self, device: str = "auto", models: Path | str | None = None, pack: Path | str | None = None) -> None:
        topics = Pack.load(pack_file(pack))
        folders = model_folders(KINDS, Path(models) if models else None)

        def load(name: str) -> tuple[HierBias, CrossEncoder, Embedder]:
            embedder = Embedder(folders["embedder"], name)
            return HierBias(folders["hierbias"], name), CrossEncoder(folders["prism"], embedder, name), embedder

        (self.hierbias, self.cross_encoder, self.embedder), self.device = load_on_device(device, load)
        self._articles = Memo[tuple[str | bytes, str | None], Article | None](
            lambda pages: starmap(extract_article, pages), REMEMBERED_TEXTS
        )
        self._documents = Memo[str, Document](lambda texts: map(Document.split, texts), REMEMBERED_TEXTS)
        self._use(topics)

    def _use(self, pack: Pack) -> None:
        self.pack, self.reader = pack, StanceReader(self.cross_encoder, self.embedder, pack)
        self.versions = {
            "hierbias": self.hierbias.version,
            "prism": self.cross_encoder.version,
            "embedder": self.embedder.version,
            "pack": pack.version,
        }
        """Of every model and the pack. Whatever keeps a result takes its key from these."""
        # Pickled, so that a caller who changes a report changes only a copy.
        self._reports = Memo[tuple[str, str, bool], bytes](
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
    ) -> Report:
        """The report on a plain text. `title` and `url` are only passed through. Without `stance` it has no topics."""
        check_text(text)
        return replace(pickle.loads(self._reports([(text, _checked(sensitivity), stance)])[0]), title=title, url=url)

    def analyze_many(self, texts: Iterable[str], *, sensitivity: str = "balanced") -> Iterator[Report]:
        """A report for each text, lazily and in order. A bad text's has the status `error` and a `problem`."""
        if isinstance(texts, str | bytes):
            raise InputError("Give a list of texts, or call `analyze` for a single one.")
        return map(self._report_or_failure, texts, repeat(_checked(sensitivity)))

    def failure(self, cause: Exception, sensitivity: str) -> Report:
        """The report on one of many texts that could not be analysed."""
        unexpected = f"The analysis failed with {cause!a}. Please report it."
        problem = str(cause) if isinstance(cause, InputError) else unexpected
        return replace(self._empty_report(None, None, sensitivity), status="error", problem=problem)

    def _report_or_failure(self, text: str, sensitivity: str) -> Report:
        try:
            return self.analyze(text, sensitivity=sensitivity)
        except TEXT_FAULTS as error:
            return self.failure(error, sensitivity)

    def _report(self, text: str, sensitivity: str, stance: bool) -> Report:
        report = self._empty_report(None, None, sensitivity)
        if is_foreign(text):
            return replace(report, status="unsupported_language", text=text)
        sentences = self.sentences(text, sensitivity)
        topics, lean = self.stance(text) if stance else ([], None)
        own = [sentence.flagged for sentence in sentences if not sentence.quoted]
        share = round(sum(own) / len(own), 4) if own else 0.0
        summary = Summary(len(sentences), sum(sentence.flagged for sentence in sentences), share, lean)
        return replace(report, text=text, sentences=sentences, topics=topics, summary=summary)

    def analyze_html(
        self,
        html: str | bytes,
        *,
        title: str | None = None,
        url: str | None = None,
        sensitivity: str = "balanced",
        stance: bool = True,
    ) -> Report:
        """The report on the article in a page's markup. Nothing is fetched."""
        report = self._empty_report(title, url, sensitivity)
        (article,) = self._articles([(html, url)])
        if article is None:
            return replace(report, status="not_article")
        return self.analyze(article.text, title=title or article.title, url=url, sensitivity=sensitivity, stance=stance)

    def document(self, text: str) -> Document:
        """The text's sentences, quotations and passages. Every method shares it, so a text is split once."""
        check_text(text)
        return self._documents([text])[0]

    def sentences(self, text: str, sensitivity: str = "balanced") -> list[Sentence]:
        """The report's `sentences` alone, for an English text."""
        threshold = self.hierbias.settings["thresholds"][_checked(sensitivity)]
        document = self.document(text)
        if len(text.encode()) > MAX_TOKENS and (tokens := self.hierbias.count_tokens(text)) > MAX_TOKENS:
            raise TooLargeError(f"The text has {tokens:,} tokens; the limit is {MAX_TOKENS:,}. Send it in parts.")
        texts = document.sentences
        sentences = []
        for segment, sentence, bias in zip(document.segments, texts, self.hierbias.score(texts), strict=True):
            # A rule or a row of figures has no words to be biased with, whatever its neighbours say.
            probability = round(bias.probability, 4) if any(map(str.isalpha, sentence)) else 0.0
            flagged = probability >= threshold
            words = [(segment.start + start, segment.start + end) for start, end in bias.words] if flagged else []
            sentences.append(
                Sentence(
                    sentence, segment.start, segment.end, probability, flagged, bias.type if flagged else None,
                    [Span(*word) for word in words], is_quoted(text, document.quoted, segment, words),
                )
            )  # fmt: skip
        return sentences

    def stance(self, text: str) -> tuple[list[TopicStance], float | None]:
        """The report's `topics` and `summary.lean` alone, for an English text."""
        found, rules = self.retrieve(text), self.reader.rules
        whole = self.reader.whole(found)
        topics = judge(self.reader.read(found, self.reader.main_topics(found)), whole, rules)
        return topics, overall_lean(topics, whole, rules)

    def embed(self, text: str, m: int = TOP_M) -> np.ndarray:
        """PRISM's sparse embedding, in the order of `pack.topics`: right minus left on the top `m`, zero elsewhere."""
        if m < 1:
            raise InputError(f"m is {m}. It must be at least 1.")
        found = self.retrieve(text)
        topics = self.reader.top_m(found, m)
        embedding = np.zeros(len(self.pack.topics), np.float32)
        embedding[list(topics)] = [reading.score for reading in self.reader.read(found, topics)]
        return embedding

    def retrieve(self, text: str) -> Retrieved:
        """The text's passages, and how much each concerns each topic."""
        return self.reader.retrieve(self.document(text).passages)

    def _empty_report(self, title: str | None, url: str | None, sensitivity: str) -> Report:
        return Report("ok", "", self.reported_versions, title, url, _checked(sensitivity))


def load_analyzer(device: str, models: Path | str | None, pack: Pack) -> Analyzer:
    """For a pack that came from another process, whatever this machine's user has chosen."""
    analyzer = Analyzer(device, models, DEFAULT_PACK)
    return analyzer if analyzer.pack == pack else analyzer.with_pack(pack)


def _checked(sensitivity: str) -> str:
    if sensitivity not in SENSITIVITIES:
        raise InputError(f"Unknown sensitivity. Use one of: {', '.join(SENSITIVITIES)}.")
    return sensitivity
