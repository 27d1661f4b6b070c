"""What a batch does with its rows, wherever it runs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from prism_local.analyzer import GROUP_TEXTS, TEXT_FAULTS, Analyzer, Given
from prism_local.errors import InputError
from prism_local.inputs.tables import Columns, Row
from prism_local.inputs.tables.rows import NO_ARTICLE, extracted
from prism_local.report import Report


@dataclass(frozen=True)
class Result:
    row: int
    id: str
    report: Report
    embedding: list[tuple[int, float]]
    """The dimensions that are not zero."""
    own: dict[str, Any]
    """The row's cells in the user's own columns."""


@dataclass(frozen=True)
class Job:
    source: Path
    columns: Columns
    sensitivity: str
    embeds: bool

    def process(self, analyzer: Analyzer, rows: Iterable[Row]) -> Iterator[Result]:
        """Lazily and in order. The articles of a group share the encoders' batches."""
        articles = map(_extracted_if_possible, rows)
        while group := list(islice(articles, GROUP_TEXTS)):
            usable = [row for row in group if not row.problem and not row.is_html]
            with suppress(*TEXT_FAULTS):  # The row at fault raises it again, and the others are read singly.
                analyzer.prepare([Given(row.text, row.title, row.quotations) for row in usable])
            yield from (self._result(analyzer, row) for row in group)

    def _result(self, analyzer: Analyzer, row: Row) -> Result:
        embedding = []
        try:
            row = extracted(row)
            if row.problem:
                raise InputError(row.problem)
            report = analyzer.analyze(
                row.text, title=row.title, quotations=row.quotations, sensitivity=self.sensitivity
            )
            if self.embeds and report.status == "ok":
                scores = analyzer.embed(row.text, title=row.title, quotations=row.quotations).tolist()
                embedding = [(at, score) for at, score in enumerate(scores) if score]
        except TEXT_FAULTS as error:
            report = analyzer.failure(error, self.sensitivity)
        if report.problem == NO_ARTICLE:
            report = replace(report, status="not_article", problem=None)
        elif report.problem:
            report = replace(report, problem=f"{row.place}: {report.problem}")
        return Result(row.number, row.id, replace(report, title=row.title, url=row.url), embedding, row.own)


def _extracted_if_possible(row: Row) -> Row:
    """Markup that makes extraction fail is left as it is, to fail again where its row can record the cause."""
    try:
        return extracted(row)
    except TEXT_FAULTS:
        return row
