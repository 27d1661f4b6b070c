"""What a batch does with one row, wherever it runs."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from prism_local.analyzer import TEXT_FAULTS, Analyzer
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

    def process(self, analyzer: Analyzer, row: Row) -> Result:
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
