"""The story report, as JSON gives it. An article goes by its `number`, and offsets count code points of its text."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from prism_local.report import Sentence, Stance

VERSION = 1

Kind = Literal["lean", "outlet", "article", "shared"]
"""What a group's articles have in common. `shared` is for the texts that several groups printed."""


@dataclass(frozen=True)
class Excerpt:
    article: int
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Share:
    count: int
    of: int
    interval: tuple[float, float] | None
    """95%. None with too few texts."""


@dataclass(frozen=True)
class Side:
    topic: str
    stance: Stance
    score: float
    strongest: Excerpt | None


@dataclass(frozen=True)
class ComparedArticle:
    number: int
    """Its place among those given, from 1."""
    id: str
    title: str | None
    url: str | None
    date: str | None
    outlet: str | None
    lean: float | None
    rated_by: str | None
    group: str
    counted_in: str | None
    """Its group, or the shared one. None for a reprint."""
    reprint_of: int | None
    headline: Sentence | None
    sentences: int
    """In the writer's own voice."""
    marks: list[Sentence]
    unnamed_sources: list[str]
    sides: list[Side]
    """In the order of `StoryReport.topics`."""
    text: str | None
    """Only when two articles are compared."""

    @property
    def share(self) -> float:
        return len(self.marks) / self.sentences if self.sentences else 0.0


@dataclass(frozen=True)
class ComparedGroup:
    name: str
    kind: Kind
    articles: list[int]
    """All that it printed."""
    counted: list[int]
    marked: Share
    unnamed: Share
    """Of the sources, each counted once in a text."""


@dataclass(frozen=True)
class Topic:
    id: str
    name: str
    left: str
    right: str


@dataclass(frozen=True)
class Use:
    times: int
    articles: list[int]


@dataclass(frozen=True)
class Word:
    word: str
    group: str
    avoided_by: list[str]
    z: float
    uses: dict[str, Use]
    """By group."""
    example: Excerpt


@dataclass(frozen=True)
class Voice:
    name: str
    heard: dict[str, list[int]]
    """By group, the counted articles that quote or report this source."""
    only: str | None
    """The one group that does, if no other so much as names the source."""


@dataclass(frozen=True)
class Statement:
    group: str
    missing_from: list[str]
    sentences: list[Excerpt]
    """One from each article that reports it."""


@dataclass(frozen=True)
class LeftOut:
    id: str
    title: str | None
    reason: str


@dataclass(frozen=True)
class StoryReport:
    title: str | None
    """The headline of the most typical article."""
    models: dict[str, str]
    sensitivity: str
    one_story: bool
    """False if the articles were compared although no two seem to tell one story."""
    articles: list[ComparedArticle]
    left_out: list[LeftOut]
    groups: list[ComparedGroup]
    topics: list[Topic]
    words: list[Word] | None
    """None with too few texts, as for `statements`."""
    sources: list[Voice]
    statements: list[Statement] | None
    version: int = VERSION

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
