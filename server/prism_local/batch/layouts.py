"""The records of a batch's output, by article or by sentence, and their bytes as JSON Lines or CSV."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from prism_local.batch.job import Result
from prism_local.report import Span
from prism_local.userdata.spreadsheets import BYTE_ORDER_MARK, inert_cell

OWN = "input"
"""The field that holds the user's own columns, and in CSV the prefix of their names."""
JSON_OPENING, CSV_OPENING = b'{"row": 1, "id": ', f"{BYTE_ORDER_MARK}row,id,".encode()
"""How every output begins."""

_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_ARTICLE_COLUMNS = (
    *("row", "id", "status", "problem", "title", "url", "sentences", "flagged", "biased_share", "lean", "topics"),
    *("sensitivity", "hierbias", "prism", "pack"),
)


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


def json_lines(result: Result, by: str, own: Sequence[str]) -> bytes:
    if by == "sentence":
        records = [asdict(record) for record in _sentences(result)]
    else:
        records = [{"row": result.row, "id": result.id, **result.report.to_dict(), "summary": _summary(result)}]
    cells = {OWN: {name: result.own.get(name) for name in own}} if own else {}
    return "".join(json.dumps(record | cells) + "\n" for record in records).encode()


def csv_lines(result: Result, by: str, own: Sequence[str]) -> bytes:
    if by == "sentence":
        columns = tuple(column.name for column in fields(SentenceRecord))
        records = [vars(record) | {"words": _words(record)} for record in _sentences(result)]
    else:
        report, summary, columns = result.report, _summary(result) or {}, _ARTICLE_COLUMNS
        topics = [{"name": topic.name, "stance": topic.stance, "score": topic.score} for topic in report.topics]
        records = [vars(result) | vars(report) | {"sentences": None, "topics": topics} | summary | report.models]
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


def _own_cell(value: Any) -> Any:
    """A rating of -1 stays a number, though a CSV input gives it as text."""
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False)
    return value if isinstance(value, str) and _NUMBER.fullmatch(value) else inert_cell(value)


def _sentences(result: Result) -> list[SentenceRecord]:
    report = result.report
    head = (result.row, result.id, report.status, report.problem)
    return [
        SentenceRecord(
            *head,
            number,
            **vars(sentence),
            topics=[topic.name for topic in report.topics if number in topic.evidence],
        )
        for number, sentence in enumerate(report.sentences)
    ] or [SentenceRecord(*head)]


def _words(record: SentenceRecord) -> list[str]:
    text, start = record.text or "", record.start or 0
    return [text[word.start - start : word.end - start] for word in record.words]
