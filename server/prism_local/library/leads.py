"""The semantic vector of an article, for the library's search and for mining."""

from collections.abc import Iterable

import numpy as np

from prism_models.runtime.embedder import Embedder

LEAD_CHARS, LEAD_TOKENS = 600, 80


def embed_leads(embedder: Embedder, articles: Iterable[tuple[str | None, str]]) -> np.ndarray:
    """Unit vectors (articles, width) of each (title, text), from the title and the lead, which name the story."""
    return embedder.embed([f"{title or ''}. {text[:LEAD_CHARS]}" for title, text in articles], LEAD_TOKENS)
