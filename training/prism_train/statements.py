"""How often the story report is right that one group reports something and another does not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from prism_local import Analyzer
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.outlets import Rating
from prism_local.stories.groups import Coverage, sort_coverage
from prism_local.stories.report import Statement
from prism_local.stories.statements import one_sided_statements
from prism_local.stories.tellings import Entry, Telling, without_headline
from prism_train.data.files import read_labels
from prism_train.data.news2025 import load_news
from prism_train.figures import Blocks, share_with_interval, table

PAIRS_PER_STORY = 3
KEY = ("sentences", "missing_from")


def statement_figures(analyzer: Analyzer, data: Path) -> Blocks:
    labels = {tuple(row[name] for name in KEY): row["true"] == "yes" for row in read_labels("stories/statements.tsv")}
    found = defaultdict[str, list[bool | None]](list)
    for kind, coverage in comparisons(analyzer, data):
        found[kind] += [labels.get(label_key(one, coverage)) for one in one_sided_statements(coverage) or ()]
    found["All"] = [verdict for verdicts in found.values() for verdict in verdicts]
    rows = [
        (kind, len(verdicts), share_with_interval(verdict for verdict in verdicts if verdict is not None))
        for kind, verdicts in found.items()
    ]
    return {"statements": table(["Compared", "Statements", "True, of those with a label"], rows)}


def comparisons(analyzer: Analyzer, data: Path) -> Iterator[tuple[str, Coverage]]:
    """Each test story whole, and pairs of its articles from the two leans that lie furthest apart."""
    stories = defaultdict(list)
    for id, article in sorted(load_news(data).items()):
        if article.split == "test":
            given = without_headline(NewArticle(article.text, article.title, article.url))
            stories[article.story].append(Entry(id, given, Rating(article.outlet, article.lean)))
    for entries in stories.values():
        coverage = sort_coverage([Telling.read(analyzer, number, entry) for number, entry in enumerate(entries, 1)])
        if len(entries) > 2:
            yield _kind(coverage), coverage
        ends: Sequence[list[Telling]] = [group.counted for group in coverage.compared if group.counted]
        for pair in list(zip(ends[0], ends[-1], strict=False))[:PAIRS_PER_STORY] if len(ends) > 1 else ():
            yield "Article by article", sort_coverage(pair)


def label_key(statement: Statement, coverage: Coverage) -> tuple[str, str]:
    """The sentences by article and offsets, and the leans, or the single articles, that are said to lack them."""
    ids = {telling.number: telling.entry.id for telling in coverage.originals}
    silent = (group for group in coverage.groups if group.name in statement.missing_from)
    return (
        " ".join(f"{ids[one.article]}:{one.start}-{one.end}" for one in statement.sentences),
        " ".join(group.name if group.kind == "lean" else group.printed[0].entry.id for group in silent),
    )


def _kind(coverage: Coverage) -> str:
    return "Article by article" if coverage.is_article_by_article else "Whole stories, by lean"
