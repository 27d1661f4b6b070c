"""Brings files, folders and pages into the library. It embeds them and reads no stance."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from prism_local.errors import InputError
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.lean import LeanColumn
from prism_local.inputs.sources import HTML_SUFFIXES, file_title, is_document
from prism_local.inputs.tables import Columns, read_rows
from prism_local.inputs.tables.files import TEXT_SUFFIXES
from prism_local.inputs.tables.rows import read_unextracted
from prism_local.library.articles import Source
from prism_local.library.merging import Arrival
from prism_local.library.store import Added, Library
from prism_local.text.decoding import decode
from prism_models.runtime.embedder import Embedder

BATCH_ARTICLES = 64
"""Embedded together and stored in one transaction."""


@dataclass
class Importer:
    """Adds articles, and counts what became of them."""

    library: Library
    embedder: Embedder
    warn: Callable[[str], None]
    added: int = 0
    known: int = 0
    skipped: int = 0

    def add(self, articles: Sequence[NewArticle], source: Source, revise: bool = False) -> list[Added]:
        return self._counted(self.library.add(articles, self.embedder, source, revise))

    def merge(self, arrivals: Sequence[Arrival]) -> list[Added]:
        return self._counted(self.library.merge(arrivals, self.embedder))

    def _counted(self, results: list[Added]) -> list[Added]:
        self.added += sum(result.added for result in results)
        self.known += sum(not result.added for result in results)
        return results

    def skip(self, reason: str) -> None:
        self.skipped += 1
        self.warn(reason)

    def add_table(self, path: Path, columns: Columns, leans: LeanColumn | None, lean: float | None) -> None:
        """A table or a folder. `leans` reads the rows' own leans, and `lean` is for those that have none."""
        articles = self._articles(path, columns, leans, lean)
        with tqdm(desc="Adding", unit=" articles", leave=False, disable=None, file=sys.stderr) as progress:
            while batch := list(islice(articles, BATCH_ARTICLES)):
                self.add(batch, "import")
                progress.update(len(batch))

    def judge_leans(self, path: Path, columns: Columns, scale: str | None) -> LeanColumn:
        rows = () if path.is_dir() else read_unextracted(path, columns)
        cells = {
            (row.lean, row.vague_lean) for row in rows if not row.problem
        }  # A row of totals would widen the scale.
        try:
            vague_name = next((name for _, name in cells if name), None)
            leans = LeanColumn.judge((cell for cell, _ in cells), scale, vague_name)
        except InputError as error:
            raise InputError(f"{path}: {error} If the column holds no leans, pass --ignore-leans.") from error
        if leans.scale and not scale:
            self.warn(f"{path}: reading its leans on the scale {leans.scale}, from left to right.")
        return leans

    def _articles(
        self, path: Path, columns: Columns, leans: LeanColumn | None, lean: float | None
    ) -> Iterator[NewArticle]:
        unreadable = set()
        for row in read_rows(path, columns):
            try:
                own = leans.read(row.lean) if leans and not row.problem else None
            except InputError as error:  # Only the text is required.
                if row.lean not in unreadable:
                    self.warn(f"{path}, {row.place}: {error} Rows that say so are added without it.")
                unreadable.add(row.lean)
                own = None
            try:
                if row.problem:
                    raise InputError(row.problem)
                title = row.title or (row.file and file_title(row.file, row.text))
                label = lean if own is None else own
                yield NewArticle(row.text, title, row.url, label, row.date, row.outlet, row.quotations)
            except InputError as error:
                self.skip(f"{path}, {row.place}: {error}")


def holds_one_article(path: Path, columns: Columns) -> bool:
    """Text and HTML files do, but for a Nexis export, and a spreadsheet's .txt, which its header gives away."""
    if not path.is_file() or path.suffix.lower() not in TEXT_SUFFIXES | HTML_SUFFIXES or is_document(path):
        return False
    with path.open("rb") as file:
        header = decode(file.read(4096)).partition("\n")[0].split("\t")
    return len(header) == 1 or not columns.finds_text(header)
