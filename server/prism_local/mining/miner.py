"""The mining run, in order: embed, cluster, describe, check, merge."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from prism_local.errors import InputError
from prism_local.mining.clusters import Cluster, contested_clusters
from prism_local.mining.corpus import Document
from prism_local.mining.writer import Draft, TopicWriter
from prism_models.embedder import Embedder
from prism_models.pack import Topic

LEAD_CHARS, LEAD_TOKENS = 600, 80
HEADLINES = 6
"""Headlines from each side that the LLM reads."""
SAME_TOPIC = 0.93
"""Two topics whose texts are this close, by cosine, say the same thing."""
COPIED_WORDS = 8
"""A draft that shares a run this long with a headline is article text, which a pack must not hold."""

Check = Callable[[str, str], str | None]
"""Given a left and a right indicator, names their fault, if they have one."""


@dataclass(frozen=True)
class Options:
    clusters: Sequence[int]
    min_size: int
    min_dispersion: float
    seed: int


def check_corpus(documents: Sequence[Document], options: Options) -> None:
    leans = [document.lean for document in documents]
    if len(documents) < max(options.min_size, *options.clusters):
        raise InputError(f"{len(documents)} articles are too few. Add more, or lower --clusters and --min-size.")
    if not min(leans) < 0 < max(leans):
        raise InputError("The corpus is one-sided. Mining needs articles from both the left and the right.")


def find_clusters(documents: Sequence[Document], embedder: Embedder, options: Options, work: Path) -> list[Cluster]:
    vectors, leans = _embed(documents, embedder, work), np.array([document.lean for document in documents])
    clusters = contested_clusters(
        vectors, leans, options.clusters, options.min_size, options.min_dispersion, options.seed
    )
    if not clusters:
        raise InputError("No cluster is both large and contested. Lower --clusters, --min-size or --min-dispersion.")
    return clusters


def describe_clusters(
    clusters: Sequence[Cluster],
    documents: Sequence[Document],
    writer: TopicWriter,
    check: Check | None,
    embedder: Embedder,
    attempts: int,
) -> tuple[list[Topic], Counter[str]]:
    """The topics, and how many clusters were dropped for each reason."""
    topics: list[Topic] = []
    vectors: list[np.ndarray] = []
    dropped: Counter[str] = Counter()
    for cluster in tqdm(clusters, "Writing topics", unit="topic", disable=None):
        left, right = (headlines(cluster, documents, side) for side in (-1, 1))
        for attempt in range(attempts):
            draft = writer.write(left, right, attempt)
            if not (fault := _fault(draft, left + right, check)):
                break
        if fault or draft is None:
            dropped[fault or ""] += 1
            continue
        vector = embedder.embed([" ".join(draft)])[0]
        if any(_slug(draft.name) == topic.id for topic in topics) or any(vector @ v > SAME_TOPIC for v in vectors):
            dropped["duplicate"] += 1
            continue
        vectors.append(vector)
        topics.append(Topic(_slug(draft.name), *draft, len(cluster.members), round(cluster.dispersion, 3)))
    return topics, dropped


def headlines(cluster: Cluster, documents: Sequence[Document], side: int) -> list[str]:
    """The most central headlines of one side. An article with no title lends its first words."""
    members = (documents[index] for index in cluster.members if documents[index].lean * side > 0)
    return list(dict.fromkeys((document.title or document.text)[:120] for document in members))[:HEADLINES]


def _embed(documents: Sequence[Document], embedder: Embedder, work: Path) -> np.ndarray:
    leads = [f"{document.title}. {document.text[:LEAD_CHARS]}" for document in documents]
    stored = work / f"{hashlib.sha256(ascii([embedder.version, leads]).encode()).hexdigest()[:16]}.npy"
    if not stored.exists():
        starts = tqdm(range(0, len(leads), 512), "Embedding", unit="batch", disable=None)
        np.save(work / "partial.npy", np.concatenate([embedder.embed(leads[i : i + 512], LEAD_TOKENS) for i in starts]))
        (work / "partial.npy").replace(stored)
    return np.load(stored)


def _fault(draft: Draft | None, sources: list[str], check: Check | None) -> str | None:
    if draft is None:
        return "unfinished answer"
    if any(_runs(part) & _runs(source) for part in draft for source in sources):
        return "copied from a headline"
    return check(draft.left, draft.right) if check else None


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[i : i + COPIED_WORDS]) for i in range(len(words) - COPIED_WORDS + 1)}


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))
