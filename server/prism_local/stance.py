"""PRISM over a whole article: finds its topics, and reads each on the passages that concern it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prism_local.passages import Passage
from prism_local.sides import Reading, Rules
from prism_models.cross_encoder import CrossEncoder
from prism_models.embedder import Embedder, unit
from prism_models.memo import Memo
from prism_models.pack import Pack
from prism_models.retrieval import TopicIndex

TOP_M = 10
REMEMBERED_SENTENCES = 4096
PASSAGES_PER_TOPIC = 4
"""How many of a topic's passages are read in an article of ordinary length; one more for each 20 passages."""
MARGIN = 0.06
"""A passage concerns the topics whose importance is within this of its best topic's."""
OWN_VOICE_BONUS = 0.15
"""Added to a passage's importance when choosing what to read: quotations cannot show the writer's position."""


@dataclass(frozen=True)
class Retrieved:
    passages: Sequence[Passage]
    importance: np.ndarray
    """(passages, topics), from Equation 1."""
    ranking: list[int]
    """Every topic, the most important first."""


class StanceReader:
    def __init__(self, cross_encoder: CrossEncoder, embedder: Embedder, pack: Pack) -> None:
        self.rules = Rules(**cross_encoder.settings)
        self._cross_encoder, self._pack = cross_encoder, pack
        self._embed = Memo[str, np.ndarray](lambda texts: map(np.copy, embedder.embed(texts)), REMEMBERED_SENTENCES)
        self._index = TopicIndex(pack, embedder)

    def retrieve(self, passages: Sequence[Passage], sentences: Sequence[str]) -> Retrieved:
        """Ranks topics by passage and not by the whole text, so that a second issue or a footer hides nothing."""
        vectors = np.array(self._embed(sentences))
        lengths = np.sqrt([len(sentence) for sentence in sentences], dtype=np.float32)[:, None]
        whole = self._index.importance(unit(np.stack([(vectors * lengths)[p.sentences].sum(axis=0) for p in passages])))
        single = self._index.importance(vectors)
        importance = np.maximum(whole, np.stack([single[p.sentences].max(axis=0) for p in passages]))
        # Each passage adds what it has above the floor, so an irrelevant one adds nothing.
        weight = np.maximum(importance - self.rules.min_importance, 0).sum(axis=0) + whole.max(axis=0)
        return Retrieved(passages, importance, np.argsort(-weight, kind="stable").tolist())

    def main_topics(self, found: Retrieved) -> dict[int, list[int]]:
        """The topics worth listing, each with the passages that concern it. Overlapping topics count once."""
        importance, rules = found.importance, self.rules
        lengths = np.array([len(passage.text) for passage in found.passages])
        # One paragraph can argue two issues, so a short text's passages are open to any topic that is close enough.
        near_best = (importance >= importance.max(axis=1, keepdims=True) - MARGIN) | (len(lengths) <= 3)
        concerns = near_best & (importance >= rules.min_importance)
        chosen: dict[int, list[int]] = {}
        for topic in found.ranking:
            members = concerns[:, topic]
            if lengths[members].sum() < min(rules.min_share * lengths.sum(), rules.enough_chars) or not members.any():
                continue
            if all(self._index.vectors[topic] @ self._index.vectors[other] < rules.same_topic for other in chosen):
                chosen[topic] = np.flatnonzero(members).tolist()
            if len(chosen) == min(TOP_M, rules.max_topics + len(lengths) // 50):
                break
        return chosen

    def read(self, found: Retrieved, topics: dict[int, list[int]]) -> list[Reading]:
        """Runs the cross-encoder on each topic's best passages, against both of its indicators."""
        priority = found.importance + OWN_VOICE_BONUS * np.array([[passage.own_voice] for passage in found.passages])
        limit = PASSAGES_PER_TOPIC + len(found.passages) // 20
        readings = []
        for index, members in topics.items():
            topic = self._pack.topics[index]
            best = sorted(np.array(members)[np.argsort(-priority[members, index], kind="stable")][:limit])
            passages = [found.passages[member] for member in best]
            pairs = [(passage.text, side) for passage in passages for side in (topic.left, topic.right)]
            probabilities = self._cross_encoder.read(pairs).reshape(len(passages), 2, -1)
            readings.append(Reading(topic, passages, found.importance[best, index], probabilities))
        return readings

    def top_m(self, found: Retrieved, m: int = TOP_M) -> dict[int, list[int]]:
        """The embedding's dimensions: the main topics, then the next most important, each with its best passage."""
        topics = self.main_topics(found)
        for topic in found.ranking[:m]:
            topics.setdefault(topic, [int(found.importance[:, topic].argmax())])
        return dict(list(topics.items())[:m])
