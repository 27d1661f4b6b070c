"""From clusters to topics: which to describe, and which drafts to keep."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from prism_local.errors import InputError
from prism_local.mining.clusters import Cluster, contested_clusters
from prism_local.mining.corpus import Document
from prism_local.mining.plan import Plan
from prism_local.mining.progress import progress
from prism_local.mining.prompt import Draft
from prism_models.pack import Topic, slug
from prism_models.runtime.embedder import Embedder

HEADLINES, HEADLINE_CHARS = 5, 120
"""From each side. Reading them is most of what an answer costs."""
SAME_TOPIC = 0.85
"""Two topics whose texts are this close, by cosine, say the same thing."""
KNOWN_TOPIC = 0.7
"""A draft this close to a topic of the pack that is extended is not new. Another writer words a topic less alike."""
ON_SUBJECT = 0.25
"""A draft that is further than this from its cluster's centre is about something else, such as a prompt's example."""
COPIED_WORDS = 8
"""A draft that shares a run this long with a headline is article text, which a pack must not hold."""

DUPLICATE, KNOWN = "duplicate", "already in the pack"

Check = Callable[[Draft], str | None]
"""Names the fault of a draft's indicators, if they have one."""


class Writer(Protocol):
    def write(self, left: list[str], right: list[str], attempt: int) -> Draft | None: ...


class Miner:
    """`known` are the topics of the pack that is extended."""

    def __init__(self, embedder: Embedder, check: Check | None, known: Sequence[Topic] = ()) -> None:
        self.topics: list[Topic] = []
        self.dropped: Counter[str] = Counter()
        """How many clusters gave no topic, for each reason."""
        self._embedder, self._check, self._known = embedder, check, known
        self._known_vectors = list(embedder.embed([topic.summary for topic in known])) if known else []
        self._vectors: list[np.ndarray] = []

    def choose(self, vectors: np.ndarray, leans: np.ndarray, plan: Plan, seed: int) -> list[Cluster]:
        """The largest contested clusters. When extending, those furthest from the known topics: the large are known."""
        clusters = contested_clusters(vectors, leans, plan.grains, plan.min_size, plan.min_dispersion, seed)
        if not clusters:
            raise InputError(
                f"No cluster is both large and contested ({plan}): the corpus is too small, or its sides write about "
                "different things. Add articles, or lower --clusters, --min-size or --min-dispersion."
            )
        clusters.sort(key=lambda cluster: (_nearest(self._known_vectors, cluster.centre), -len(cluster.members)))
        return clusters[: plan.limit]

    def describe(
        self, clusters: Sequence[Cluster], documents: Sequence[Document], writer: Writer, attempts: int
    ) -> None:
        with progress("Writing topics", len(clusters), "cluster") as bar:
            for cluster in clusters:
                left, right = (headlines(cluster, documents, side) for side in (-1, 1))
                for attempt in range(attempts):
                    fault = self._consider(writer.write(left, right, attempt), cluster, left + right)
                    if fault in (None, DUPLICATE, KNOWN):
                        break
                if fault:
                    self.dropped[fault] += 1
                bar.set_postfix_str(f"{len(self.topics)} kept", refresh=False)
                bar.update()

    def _consider(self, draft: Draft | None, cluster: Cluster, sources: list[str]) -> str | None:
        """Keeps the draft, or names its fault.

        A pair that looks swapped is asked for again and not swapped: the check errs about as often as the LLM does, and
        a topic with its sides reversed would name the wrong side on every article.
        """
        if draft is None:
            return "unfinished answer"
        topic = Topic(slug(draft.name), *draft, len(cluster.members), round(cluster.dispersion, 3))
        vector = self._embedder.embed([topic.summary])[0]
        if self._check and vector @ cluster.centre < ON_SUBJECT:
            return "not about its articles"
        if _is_among(topic, self._known) or _nearest(self._known_vectors, vector) > KNOWN_TOPIC:
            return KNOWN
        if _is_among(topic, self.topics) or _nearest(self._vectors, vector) > SAME_TOPIC:
            return DUPLICATE
        if any(_runs(part) & _runs(source) for part in draft for source in sources):
            return "copied from a headline"
        if slug(draft.left) == slug(draft.right):
            return "indicators are the same"
        if self._check and (fault := self._check(draft)):
            return fault
        self.topics.append(topic)
        self._vectors.append(vector)
        return None


def headlines(cluster: Cluster, documents: Sequence[Document], side: int) -> list[str]:
    """The most central headlines of one side. An article with no title lends its first words."""
    members = (documents[index] for index in cluster.members if documents[index].lean * side > 0)
    return list(dict.fromkeys((document.title or document.lead)[:HEADLINE_CHARS] for document in members))[:HEADLINES]


def _nearest(vectors: Sequence[np.ndarray], vector: np.ndarray) -> float:
    return max((float(other @ vector) for other in vectors), default=0.0)


def _is_among(topic: Topic, others: Sequence[Topic]) -> bool:
    return any(topic.id in (other.id, slug(other.name)) for other in others)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[i : i + COPIED_WORDS]) for i in range(len(words) - COPIED_WORDS + 1)}
