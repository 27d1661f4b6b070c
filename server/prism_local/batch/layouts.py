"""The records of a batch's output, by article or by sentence, and their bytes as JSON Lines or CSV."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from prism_local.batch.job import Result
from prism_local.report import Report, Sentence, Span
from prism_local.userdata.spreadsheets import BYTE_ORDER_MARK, inert_cell

OWN = "input"
"""The field that holds the user's own columns, and in CSV the prefix of their names."""
JSON_OPENING, CSV_OPENING = b'{"row": 1, "id": ', f"{BYTE_ORDER_MARK}row,id,".encode()
"""How every output begins."""

_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_HEADLINE_FIELDS = ("text", "bias", "flagged", "marked", "type", "words", "voice", "speaker")
_HEADLINE_COLUMNS = tuple(f"headline.{name}" for name in _HEADLINE_FIELDS)
_ARTICLE_COLUMNS = (
    *("row", "id", "status", "problem", "title", "url", "sentences", "flagged", "biased_share", "lean", "topics"),
    *("sensitivity", "hierbias", "prism", "pack"),
    *("marked", "quoted", "reported", "set_aside", "sources", *_HEADLINE_COLUMNS),
)
"""Here and in `SentenceRecord`, a new column goes last, so that a program which counts them keeps working."""


@dataclass(frozen=True)
class SentenceRecord:
    """An article with no sentences gets one that holds only its status."""

    row: int
    id: str
    status: str
    problem: str | None
    sentence: int | None = None
    text: str | None = None
    start: int | None = None
    end: int | None = None
    bias: float | None = None
    flagged: bool | None = None
    type: str | None = None
    words: list[Span] = field(default_factory=list)
    quoted: bool | None = None
    topics: list[str] = field(default_factory=list)
    """The names of the topics for which the sentence is evidence."""
    marked: bool | None = None
    voice: str | None = None
    speaker: str | None = None
    in_article: bool | None = None
    source: str | None = None
    """Who is heard in it. Unlike `speaker`, it is also given when the bias is the writer's."""
    source_named: bool | None = None
    headline: Sentence | None = None
    """The article's. A record of its own would count as a sentence."""


def json_lines(result: Result, by: str, own: Sequence[str]) -> bytes:
    if by == "sentence":
        records = [asdict(record) for record in _sentences(result)]
    else:
        records = [{"row": result.row, "id": result.id, **result.report.to_dict(), "summary": _summary(result)}]
    cells = {OWN: {name: result.own.get(name) for name in own}} if own else {}
    return "".join(json.dumps(record | cells) + "\n" for record in records).encode()


def csv_lines(result: Result, by: str, own: Sequence[str]) -> bytes:
    headline = _headline_cells(result.report.headline)
    if by == "sentence":
        columns = (*(each.name for each in fields(SentenceRecord) if each.name != "headline"), *_HEADLINE_COLUMNS)
        records = [vars(record) | {"words": _words(record)} | headline for record in _sentences(result)]
    else:
        report, columns = result.report, _ARTICLE_COLUMNS
        topics = [{"name": topic.name, "stance": topic.stance, "score": topic.score} for topic in report.topics]
        flat = {"sentences": None, "topics": topics, "sources": None} | _figures(report)
        records = [vars(result) | vars(report) | flat | report.models | headline]
    cells = [_own_cell(result.own.get(name)) for name in own]
    lines = io.StringIO()
    writer = csv.writer(lines)
    if result.row == 1:
        lines.write(BYTE_ORDER_MARK)
        writer.writerow([*columns, *(inert_cell(f"{OWN}.{name}") for name in own)])
    writer.writerows([inert_cell(record.get(column)) for column in columns] + cells for record in records)
    return lines.getvalue().encode(errors="replace")


def _summary(result: Result) -> dict[str, Any] | None:
    """An article that was not analysed has no share of biased sentences, and a zero would count in a mean."""
    return asdict(result.report.summary) if result.report.status == "ok" else None


def _figures(report: Report) -> dict[str, Any]:
    """What stands for the sentences in an article's row of CSV."""
    if report.status != "ok":
        return {}
    voices = Counter(sentence.voice if sentence.in_article else "set_aside" for sentence in report.sentences)
    sources = [asdict(source) | {"sentences": len(source.sentences)} for source in report.sources]
    counts = {name: voices[name] for name in ("quoted", "reported", "set_aside")}
    return asdict(report.summary) | counts | {"sources": sources}


def _headline_cells(headline: Sentence | None) -> dict[str, Any]:
    if headline is None:
        return {}
    cells = vars(headline) | {"marked": headline.marked, "words": _words(headline)}
    return {f"headline.{name}": value for name, value in cells.items()}


def _own_cell(value: Any) -> Any:
    """A rating of -1 stays a number, though a CSV input gives it as text."""
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False)
    return value if isinstance(value, str) and _NUMBER.fullmatch(value) else inert_cell(value)


def _sentences(result: Result) -> list[SentenceRecord]:
    report = result.report
    head = (result.row, result.id, report.status, report.problem)
    heard = {number: source for source in report.sources for number in source.sentences}
    return [
        SentenceRecord(
            *head,
            number,
            **vars(sentence),
            topics=[topic.name for topic in report.topics if number in topic.evidence],
            marked=sentence.marked,
            source=heard[number].name if number in heard else None,
            source_named=heard[number].named if number in heard else None,
            headline=report.headline,
        )
        for number, sentence in enumerate(report.sentences)
    ] or [SentenceRecord(*head)]


def _words(record: SentenceRecord | Sentence) -> list[str]:
    text, start = record.text or "", record.start or 0
    return [text[word.start - start : word.end - start] for word in record.words]
