"""Has the reader judge a draft's indicators: do they disagree, and is each on its own side?"""

import numpy as np

from prism_local.mining.prompt import Draft
from prism_models.pack import Pack
from prism_models.reader import OPPOSES, Reader
from prism_models.runtime.embedder import Embedder

NEAREST = 3
"""The reader knows who holds a claim, but not which claim is the left's. So many of the default pack's topics say."""


class DraftCheck:
    def __init__(self, reader: Reader, embedder: Embedder) -> None:
        self._reader, self._embedder, self._topics = reader, embedder, Pack.load().topics
        self._vectors = embedder.embed([topic.summary for topic in self._topics])

    def fault(self, draft: Draft) -> str | None:
        """Why the indicators are unusable, or None."""
        both_ways = self._reader.relations([(draft.left, draft.right), (draft.right, draft.left)])
        if any(chances.argmax() != OPPOSES for chances in both_ways):
            return "indicators do not disagree"
        left, right = self._sides(draft)
        return "indicators are swapped" if left > right else None

    def _sides(self, draft: Draft) -> np.ndarray:
        """Where each indicator stands on the nearest topics, from -1 (left) to 1 (right)."""
        # Sorted, so that a draft and its mirror image meet the same topics.
        (vector,) = self._embedder.embed([" ".join([f"{draft.name}.", *sorted([draft.left, draft.right])])])
        nearest = [self._topics[at] for at in np.argsort(-np.vecdot(self._vectors, vector))[:NEAREST]]
        questions = [(claim, topic.left, topic.right) for claim in (draft.left, draft.right) for topic in nearest]
        return self._reader.sides(questions).reshape(2, -1).mean(axis=1)
