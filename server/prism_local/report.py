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
    """Whether the bias, if any, lies in somebody's quoted words. Never clears `flagged`."""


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
    """Indexes into `Report.sentences`."""


@dataclass(frozen=True)
class Summary:
    sentences: int = 0
    flagged: int = 0
    """Flagged sentences, quoted ones included."""
    biased_share: float = 0.0
    """The share of the sentences in the writer's own voice that are flagged."""
    lean: float | None = None
    """From -1 (left) to 1 (right), or None when there is no topic."""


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

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
