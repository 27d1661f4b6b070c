"""Gathers the articles to compare, from files, addresses, tables, folders or the library, each with its rating."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from prism_local.errors import InputError, TooLargeError
from prism_local.inputs.articles import NewArticle, storable
from prism_local.inputs.lean import LeanColumn
from prism_local.inputs.outlets import rate
from prism_local.inputs.sources import file_title, read_article
from prism_local.inputs.tables import Columns, Row
from prism_local.inputs.tables.rows import extracted, read_unextracted
from prism_local.library.articles import Article
from prism_local.library.importing import holds_one_article
from prism_local.stories.report import LeftOut
from prism_local.stories.tellings import Entry, without_headline

MAX_ARTICLES = 200
OWN_FILE = '<meta name="generator" content="prism-local compare">'
"""Tells an earlier report from the articles in its folder."""


@dataclass
class Gathered:
    domains: Mapping[str, float] = field(default_factory=dict)
    """The user's own table of leans."""
    entries: list[Entry] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    def add(self, id: str, article: NewArticle) -> None:
        """An article with no title takes its first line, if that stands as a headline."""
        article = without_headline(replace(article, title=article.title or file_title("", article.text)))
        self.entries.append(Entry(storable(id), article, rate(article.url, article.outlet, self.domains, article.lean)))

    def add_stored(self, one: Article) -> None:
        article = NewArticle(one.text, one.title, one.url, one.lean, one.date, one.outlet, one.quotations)
        self.add(f"Library article {one.id}", article)

    def read(self, names: Sequence[str], columns: Columns, scale: str | None, ignore_leans: bool = False) -> None:
        """A fault of a whole input is an error. A bad row of a table, or a bad file in a folder, is left out."""
        tables = {name: _rows(Path(name), columns) for name in names if _holds_several(name, columns)}
        check_most(sum(len(tables[name]) if name in tables else 1 for name in names))
        for name in names:
            if name not in tables:
                article = read_article(name)
                self.add(name, replace(article, title=None) if article.title == Path(name).stem else article)
                continue
            rows = tables[name]
            leans = None if ignore_leans else _leans(name, rows, scale)
            for row in map(extracted, rows):
                id = f"{name}: {row.id}" if len(names) > 1 else row.id
                try:
                    self.add(id, _article(row, leans))
                except InputError as error:
                    self.left_out.append(LeftOut(storable(id), row.title, f"{name}, {row.place}: {error}"))


def check_most(count: int) -> None:
    if count > MAX_ARTICLES:
        raise TooLargeError(f"There are more than {MAX_ARTICLES} articles, which is the limit. Choose fewer.")


def _holds_several(name: str, columns: Columns) -> bool:
    path = Path(name)
    is_local = name != "-" and not name.lower().startswith(("http://", "https://"))
    return is_local and path.exists() and not holds_one_article(path, columns)


def _rows(path: Path, columns: Columns) -> list[Row]:
    rows = (row for row in read_unextracted(path, columns) if not (row.is_html and OWN_FILE in row.text))
    return list(islice(rows, MAX_ARTICLES + 1))


def _leans(name: str, rows: Sequence[Row], scale: str | None) -> LeanColumn:
    cells = (row.lean for row in rows if not row.problem)
    try:
        leans = LeanColumn.judge(cells, scale, next((row.vague_lean for row in rows if row.vague_lean), None))
        for row in rows:
            if not row.problem:
                leans.read(row.lean)
    except InputError as error:
        raise InputError(f"{name}: {error} If the column holds no leans, pass --ignore-leans.") from error
    return leans


def _article(row: Row, leans: LeanColumn | None) -> NewArticle:
    if row.problem:
        raise InputError(row.problem)
    lean = leans.read(row.lean) if leans else None
    return NewArticle(row.text, row.title, row.url, lean, row.date, row.outlet, row.quotations)
