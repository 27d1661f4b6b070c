"""Turns a story's analysed articles into its report. It runs no model."""

from prism_local.report import Report
from prism_local.stories.analysis import Analysis
from prism_local.stories.groups import Coverage, Group
from prism_local.stories.report import ComparedArticle, ComparedGroup, Side, StoryReport
from prism_local.stories.shares import pooled_share
from prism_local.stories.statements import one_sided_statements
from prism_local.stories.tellings import Telling
from prism_local.stories.voices import voices
from prism_local.stories.words import telling_words


def compare(analysis: Analysis) -> StoryReport:
    coverage, reports = analysis.coverage, analysis.reports
    first = next(iter(reports.values()))
    return StoryReport(
        _title(coverage),
        first.models,
        first.sensitivity,
        analysis.one_story,
        [_article(analysis, telling) for telling in reports],
        analysis.left_out,
        [_group(group, [reports[telling] for telling in group.counted]) for group in coverage.groups],
        analysis.topics,
        telling_words(coverage),
        voices(coverage, {telling: report.sources for telling, report in reports.items()}),
        one_sided_statements(coverage),
    )


def _title(coverage: Coverage) -> str | None:
    titled = [telling for telling in coverage.originals if telling.document.headline]
    return max(titled, key=lambda telling: telling.vectors[0] @ coverage.story).entry.article.title if titled else None


def _own_sentences(report: Report) -> int:
    return sum(sentence.in_article and sentence.voice == "writer" for sentence in report.sentences)


def _article(analysis: Analysis, telling: Telling) -> ComparedArticle:
    coverage, report, entry = analysis.coverage, analysis.reports[telling], telling.entry
    original = coverage.originals[telling]
    return ComparedArticle(
        number=telling.number,
        id=entry.id,
        title=entry.article.title,
        url=entry.article.url,
        date=entry.article.date,
        outlet=entry.outlet,
        lean=entry.rating.lean if entry.rating else None,
        rated_by=entry.rating.credit if entry.rating else None,
        group=next(group.name for group in coverage.groups if telling in group.printed),
        counted_in=next((group.name for group in coverage.groups if telling in group.counted), None),
        reprint_of=None if original is telling else original.number,
        headline=report.headline,
        sentences=_own_sentences(report),
        marks=[sentence for sentence in report.sentences if sentence.marked],
        unnamed_sources=[source.name for source in report.sources if not source.named],
        sides=[
            Side(one.id, one.stance, one.score, None if one.strongest is None else telling.excerpt(one.strongest))
            for one in analysis.stances[telling]
        ],
        text=report.text if len(analysis.reports) == 2 else None,
    )


def _group(group: Group, reports: list[Report]) -> ComparedGroup:
    return ComparedGroup(
        group.name,
        group.kind,
        [telling.number for telling in group.printed],
        [telling.number for telling in group.counted],
        pooled_share([(report.summary.marked, _own_sentences(report)) for report in reports]),
        pooled_share([(sum(not one.named for one in report.sources), len(report.sources)) for report in reports]),
    )
