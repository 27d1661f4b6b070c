"""Tells which of some articles are not of the story that the others tell."""

from collections.abc import Sequence

from prism_local.library.leads import embed_leads
from prism_models.runtime.embedder import Embedder

MIN_SIMILARITY = 0.45


def strays(
    embedder: Embedder, titles: Sequence[str | None], texts: Sequence[str], dates: Sequence[str | None] | None = None
) -> list[int]:
    """The indexes of the articles that are not of the main story. Of two that differ, it is the second."""
    vectors = embed_leads(embedder, zip(titles, texts, strict=True))
    alike = vectors @ vectors.T >= MIN_SIMILARITY
    main = alike[alike.sum(axis=1).argmax()]
    return [at for at in range(len(texts)) if not alike[at, main].any()]
