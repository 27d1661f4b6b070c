"""The story report as CSV: a row for each article, those that were left out included."""

import csv
import io
from typing import Any

from prism_local.inputs.lean import lean_name
from prism_local.stories.report import ComparedArticle, StoryReport
from prism_local.userdata.spreadsheets import BYTE_ORDER_MARK, inert_cell


def as_csv(report: StoryReport) -> str:
    rows = [_row(report, article) for article in report.articles]
    rows += [{"id": one.id, "title": one.title, "left_out": one.reason} for one in report.left_out]
    file = io.StringIO()
    writer = csv.DictWriter(file, [*rows[0], "left_out"])
    writer.writeheader()
    writer.writerows({name: inert_cell(cell) for name, cell in row.items()} for row in rows)
    return BYTE_ORDER_MARK + file.getvalue()


def _row(report: StoryReport, article: ComparedArticle) -> dict[str, Any]:
    number, counted_in, row = article.number, article.counted_in or "", dict[str, Any]()
    row |= {name: getattr(article, name) for name in ("number", "id", "outlet")}
    row["lean"] = "unrated" if article.lean is None else lean_name(article.lean)
    row |= {name: getattr(article, name) for name in ("rated_by", "group", "counted_in", "reprint_of", "date", "url")}
    row |= {
        "title": article.title,
        "headline_mark": article.headline.type if article.headline and article.headline.marked else None,
        "sentences": article.sentences,
        "marked": len(article.marks),
        "marked_share": round(article.share, 4),
    }
    for place, (topic, side) in enumerate(zip(report.topics, article.sides, strict=True), 1):
        row |= {f"topic_{place}": topic.name, f"stance_{place}": side.stance, f"score_{place}": side.score}
    words = (word for word in report.words or () if counted_in in word.uses)
    excerpts = (excerpt for statement in report.statements or () for excerpt in statement.sentences)
    return row | {
        "named_sources": [voice.name for voice in report.sources if number in voice.heard.get(counted_in, ())],
        "unnamed_sources": article.unnamed_sources,
        "words": list(dict.fromkeys(word.word for word in words if number in word.uses[counted_in].articles)),
        "statements": [excerpt.text for excerpt in excerpts if excerpt.article == number],
    }
