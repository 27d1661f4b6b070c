"""The labelled articles to mine, from a file or from the library, and whether they are enough."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prism_local.errors import InputError
from prism_local.inputs.lean import LeanColumn
from prism_local.inputs.outlets import rate
from prism_local.inputs.tables import Columns, read_rows
from prism_local.library.articles import Article
from prism_local.library.domains import own_domains
from prism_local.library.leads import LEAD_CHARS, embed_leads
from prism_local.library.store import Library
from prism_local.mining.progress import progress
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.files import replacing

BATCH_ARTICLES = 256
MIN_SIDE_SHARE = 0.05
"""A side with less than this share of the left and right articles is missing from most clusters."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Document:
    title: str
    lead: str
    lean: float
    """From -1 (left) to 1 (right), whatever scale it was written on."""


def read_corpus(path: Path, columns: Columns, scale: str | None, outlet_ratings: bool = False) -> list[Document]:
    """Leaves out, with a notice, the rows that are unreadable or have no lean, which `outlet_ratings` may give."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, so it is unlabelled. Add it with `prism-local library add --lean`.")
    rows, problems, vague_name = [], [], None
    own = own_domains() if outlet_ratings else {}
    for row in read_rows(path, columns):
        vague_name = vague_name or row.vague_lean
        if row.problem:
            problems.append(f"{path}, {row.place}: {row.problem}")
        else:
            rating = rate(row.url, row.outlet, own) if outlet_ratings else None
            rows.append((row.place, _flat(row.title or ""), _flat(row.text)[:LEAD_CHARS], rating, row.lean))
    if not rows:
        raise InputError(problems[0])
    if problems:
        _log.warning("Left out %d unreadable rows. The first is %s", len(problems), problems[0])
    leans, documents = _judge({cell or "" for *_, cell in rows}, scale, vague_name), []
    for place, title, lead, rating, cell in rows:
        try:
            if (lean := leans.read(cell)) is not None:
                documents.append(Document(title, lead, lean))
            elif rating:
                documents.append(Document(title, lead, rating.lean))
        except InputError as error:
            raise InputError(f"{path}, {place}: {error}") from error
    advice = "Add a `lean` column with left, center or right, or name yours with --lean-column."
    _check_labelled(len(documents), len(rows), advice, outlet_ratings)
    return documents


def check_library(outlet_ratings: bool) -> None:
    """Refuses a library that has nothing to mine, before any model is loaded."""
    with Library.open() as library:
        total, labelled = library.count(), sum(_lean(article, outlet_ratings) is not None for article in library)
    if not total:
        raise InputError(
            "The corpus is too small: the library is empty. Run `prism-local library add`, or give a file."
        )
    advice = "Give the library leans from a column, with --lean on `library add`, or by a table of domains."
    _check_labelled(labelled, total, advice, outlet_ratings)


def read_library(embedder: Embedder, outlet_ratings: bool) -> tuple[list[Document], np.ndarray]:
    """The library's labelled articles, and the vectors that it has stored for them."""
    documents, vectors = [], []
    with Library.open() as library:
        for article, vector in library.embedded(embedder):
            if (lean := _lean(article, outlet_ratings)) is not None:
                documents.append(Document(article.title or "", _flat(article.text)[:LEAD_CHARS], lean))
                vectors.append(vector)
    return documents, np.array(vectors)


def check_corpus(documents: Sequence[Document], fewest: int) -> None:
    left, right = (sum(document.lean * side > 0 for document in documents) for side in (-1, 1))
    if not left + right:
        raise InputError("The corpus has no sides: every article is center. Add articles from the left and the right.")
    if min(left, right) < MIN_SIDE_SHARE * (left + right):
        raise InputError(
            f"The corpus is one-sided: {left:,} articles lean left and {right:,} right. "
            f"Add articles from the {'left' if left < right else 'right'}."
        )
    if len(documents) < fewest:
        raise InputError(f"The corpus is too small: it has {len(documents):,} labelled articles, and needs {fewest:,}.")


def embed_corpus(documents: Sequence[Document], embedder: Embedder, work: Path) -> np.ndarray:
    """Keeps each batch in `work`, for a run that is resumed."""
    batches = []
    with progress("Embedding", len(documents), "article") as bar:
        for start in range(0, len(documents), BATCH_ARTICLES):
            leads = [(document.title, document.lead) for document in documents[start : start + BATCH_ARTICLES]]
            stored = work / f"{hashlib.sha256(ascii([embedder.version, leads]).encode()).hexdigest()[:16]}.npy"
            if not stored.exists():
                with replacing(stored) as draft, draft.open("wb") as file:
                    np.save(file, embed_leads(embedder, leads))
            batches.append(np.load(stored))
            bar.update(len(leads))
    return np.concatenate(batches)


def _judge(cells: set[str], scale: str | None, vague_name: str | None) -> LeanColumn:
    """Numbers that stand among words, and do not show their scale, are read from -1 to 1."""
    try:
        return LeanColumn.judge(cells, scale, vague_name)
    except InputError:
        if not {"left", "right"} & {word for cell in cells for word in cell.lower().split()}:
            raise
        return LeanColumn.judge(cells, "-1..1")


def _lean(article: Article, outlet_ratings: bool) -> float | None:
    return rating.lean if outlet_ratings and (rating := article.rating) else article.lean


def _check_labelled(labelled: int, total: int, advice: str, outlet_ratings: bool) -> None:
    if not outlet_ratings:
        advice += " Or pass --outlet-ratings, to use AllSides's and Ground News's ratings of their outlets."
    if not labelled:
        raise InputError(f"The corpus is unlabelled: none of its {total:,} articles has a lean. {advice}")
    if labelled < total:
        _log.warning("Left out %d of %d articles, which are unlabelled. %s", total - labelled, total, advice)


def _flat(text: str) -> str:
    return " ".join(text.split())
