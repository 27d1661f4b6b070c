"""The report that Python, the command line and HTTP all return. Every offset counts code points of `Report.text`."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["ok", "not_article", "unsupported_language", "error"]
"""Only a batch gives `error`; a single analysis raises instead."""
Stance = Literal["left", "right", "mixed", "none"]


@dataclass(frozen=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    end: int
    bias: float
    """The probability that the sentence is biased."""
    flagged: bool
    type: str | None
    """`loaded_language`, `framing`, `informational` or `source_restriction`; None unless flagged."""
    words: list[Span]
    """The words responsible; empty unless flagged, and may be empty then too."""
    quoted: bool
    """Whether `voice` is `quoted`."""
    voice: str = "writer"
    """`writer`, `quoted` or `reported`: whose words it is, or if it is flagged, whose the bias is."""
    speaker: str | None = None
    """Who is quoted or reported, if that is known."""
    in_article: bool = True
    """False for readers' comments, teasers and appeals, which count for nothing."""

    @property
    def marked(self) -> bool:
        return self.flagged and self.voice == "writer"


@dataclass(frozen=True)
class Source:
    name: str
    named: bool
    """False for "officials" or "people familiar with the matter"."""
    sentences: list[int]
    """Indexes into `Report.sentences`."""


@dataclass(frozen=True)
class TopicStance:
    id: str
    name: str
    left: str
    right: str
    relevance: float
    score: float
    """Right minus left, from -1 to 1, given even when no side is named."""
    stance: Stance
    evidence: list[int]
    """Indexes into `Report.sentences`: those that argue the side, or with no side, those most about the topic."""
    strongest: int | None = None
    """The one of `evidence` that argues the side most plainly. None with no side."""


@dataclass(frozen=True)
class Summary:
    sentences: int = 0
    flagged: int = 0
    """Flagged sentences, quoted ones included."""
    biased_share: float = 0.0
    """The share of the sentences in the writer's own voice that are flagged."""
    lean: float | None = None
    """The topics' scores, averaged by relevance. None when there is no topic."""
    marked: int = 0
    """Sentences that are flagged in the writer's voice."""


@dataclass(frozen=True)
class Report:
    status: Status
    text: str
    models: dict[str, str]
    """Versions, under `hierbias`, `prism` and `pack`."""
    title: str | None = None
    url: str | None = None
    sensitivity: str = "balanced"
    sentences: list[Sentence] = field(default_factory=list)
    topics: list[TopicStance] = field(default_factory=list)
    summary: Summary = Summary()
    problem: str | None = None
    """Why the status is `error`."""
    headline: Sentence | None = None
    """The title as a sentence. Its offsets count in `title`."""
    sources: list[Source] = field(default_factory=list)
    """Who is heard, the most heard first."""
    quotations: list[Span] = field(default_factory=list)
    """The block quotations and embedded posts that the page's markup showed, or that the caller gave."""

    def to_dict(self) -> dict[str, Any]:
        """A failed analysis has no summary, since its zeros would count in a mean."""
        return asdict(self) | ({"summary": None} if self.status == "error" else {})
