"""PRISM over a whole article: finds its topics, and reads each on the passages that concern it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from prism_local.stance.sides import Reading, Rules, Whole
from prism_local.text.passages import Passage
from prism_models.errors import ModelError
from prism_models.pack import Pack
from prism_models.prism.cross_encoder import CrossEncoder
from prism_models.prism.retrieval import PROJECTION, TopicIndex
from prism_models.prism.terms import wording_lean
from prism_models.runtime.embedder import Embedder, unit
from prism_models.runtime.memo import Memo

TOP_M = 10
REMEMBERED_SENTENCES = 4096
PASSAGES_PER_TOPIC = 4
"""How many of a topic's passages are read in an article of ordinary length; one more for each 20 passages."""
MARGIN = 0.06
"""A passage concerns the topics whose importance is within this of its best topic's."""
SHARED_MARGIN = 0.12
"""Where topics share a passage, one loses the sentences on which another's importance leads by this much."""
FURTHER_LOOKS, SHORT_TEXT = 2, 6
"""A text of so few passages may name its issue only in passing. A topic that the cross-encoder rejects makes way for
the next, this many times."""
LONG_CHARS = 2000
OWN_VOICE_BONUS = 0.15
"""Added to a passage's importance when choosing what to read: quotations cannot show the writer's position."""


Excerpts = dict[int, dict[int, Passage]]
"""By topic, then by passage number, the sentences of that passage that concern the topic."""


@dataclass(frozen=True)
class Retrieved:
    passages: Sequence[Passage]
    importance: np.ndarray
    """(passages, topics), from Equation 1."""
    passage_importance: np.ndarray
    """The same for each passage as a whole, whatever its sentences score."""
    sentence_importance: Sequence[np.ndarray]
    """For each passage, (sentences, topics)."""
    concerns: np.ndarray
    """(passages, topics): whether the topic is among the passage's leading ones."""
    ranking: list[int]
    """Every topic, the most important first."""

    @cached_property
    def topical(self) -> list[Passage]:
        """The passages that concern any topic. Only these are counted, so that other lines change nothing."""
        return [*compress(self.passages, map(np.any, self.concerns))]

    @property
    def topical_text(self) -> str:
        return "\n".join(passage.text for passage in self.topical)


class StanceReader:
    def __init__(self, cross_encoder: CrossEncoder, embedder: Embedder, pack: Pack) -> None:
        try:
            self.rules = Rules(**cross_encoder.settings)
        except TypeError as error:
            raise ModelError(f"The prism model has an unknown setting ({error}). Calibrate it again.") from error
        self._cross_encoder, self._pack = cross_encoder, pack
        self._embed = Memo[str, np.ndarray](lambda texts: map(np.copy, embedder.embed(texts)), REMEMBERED_SENTENCES)
        self._index = TopicIndex(pack, embedder, cross_encoder.heads.get(PROJECTION))

    def retrieve(self, passages: Sequence[Passage]) -> Retrieved:
        """Ranks topics by passage and not by the whole text, so that a second issue or a footer hides nothing."""
        sentences = [text for passage in passages for text in passage.texts]
        vectors = np.array(self._embed(sentences))
        weighted = vectors * np.sqrt([len(sentence) for sentence in sentences], dtype=np.float32)[:, None]
        whole = self._index.importance(unit(np.add.reduceat(weighted, _starts(passages))))
        return self._rank(passages, whole, self._index.importance(vectors))

    def _rank(self, passages: Sequence[Passage], whole: np.ndarray, single: np.ndarray) -> Retrieved:
        starts = _starts(passages)
        # One paragraph can argue two issues, so each of its sentences can bring a topic too.
        concerns = self._leading(whole) | np.logical_or.reduceat(self._leading(single), starts)
        importance = np.maximum(whole, np.maximum.reduceat(single, starts))
        # Each passage adds what it has above the floor, so an irrelevant one adds nothing.
        weight = np.maximum(importance - self.rules.min_importance, 0).sum(axis=0) + whole.max(axis=0)
        ranking = np.argsort(-weight, kind="stable").tolist()
        return Retrieved(passages, importance, whole, np.split(single, starts[1:]), concerns, ranking)

    def _leading(self, importance: np.ndarray) -> np.ndarray:
        return importance >= np.maximum(importance.max(axis=1, keepdims=True) - MARGIN, self.rules.min_importance)

    def main_topics(self, found: Retrieved) -> Excerpts:
        """The topics worth listing, each with the passages that concern it or a lesser topic that overlaps it."""
        topics = self._candidates(found)
        for _ in range(FURTHER_LOOKS if len(found.topical) <= SHORT_TEXT else 0):
            related = np.array([reading.related.max() for reading in self.read(found, topics)])
            if not (mistaken := [*compress(topics, related < self.rules.min_related)]):
                break
            keep = ~np.isin(np.arange(len(self._pack.topics)), mistaken)
            found = self._rank(
                found.passages, found.passage_importance * keep, np.vstack(found.sentence_importance) * keep
            )
            topics = self._candidates(found)
        return topics

    def _candidates(self, found: Retrieved) -> Excerpts:
        rules, vectors = self.rules, self._index.vectors
        members: dict[int, np.ndarray] = {}
        for topic in found.ranking:
            if found.concerns[:, topic].any():
                leader = next(
                    (other for other in members if vectors[topic] @ vectors[other] >= rules.same_topic), topic
                )
                members[leader] = members.get(leader, False) | found.concerns[:, topic]
        lengths = np.array([len(passage.text) for passage in found.passages])
        enough = min(rules.min_share * lengths[found.concerns.any(axis=1)].sum(), rules.enough_chars)
        large = [topic for topic, mask in members.items() if lengths[mask].sum() >= enough]
        in_passing = min(rules.min_share * lengths.sum(), rules.enough_chars)
        by_chance = rules.min_in_long if lengths.sum() > LONG_CHARS else 0
        if all(lengths[members[topic]].sum() < in_passing for topic in large) or found.importance.max() < by_chance:
            return {}
        large[1:] = [topic for topic in large[1:] if found.importance[:, topic].max() >= rules.min_further]
        count = min(TOP_M, rules.max_topics + len(found.topical) // 50)
        return _divide(found, {topic: members[topic] for topic in large[:count]})

    def read(self, found: Retrieved, topics: Excerpts) -> list[Reading]:
        """Runs the cross-encoder on each topic's best passages, against both of its indicators."""
        priority = found.importance + OWN_VOICE_BONUS * np.array([[passage.own_voice] for passage in found.passages])
        limit = PASSAGES_PER_TOPIC + len(found.topical) // 20
        chosen, questions = [], []
        for index, excerpts in topics.items():
            topic, numbers = self._pack.topics[index], np.array(list(excerpts))
            best = sorted(numbers[np.argsort(-priority[numbers, index], kind="stable")][:limit])
            passages = [excerpts[number] for number in best]
            chosen.append((topic, passages, found.importance[best, index]))
            questions += [(passage.text, topic.left, topic.right) for passage in passages]
        ends = np.cumsum([len(passages) for _, passages, _ in chosen], dtype=int)
        probabilities = np.split(self._cross_encoder.read(questions), ends)[:-1]
        return [
            Reading(topic, passages, importance, own, self._cross_encoder.knows(topic.left, topic.right))
            for (topic, passages, importance), own in zip(chosen, probabilities, strict=True)
        ]

    def whole(self, found: Retrieved) -> Whole:
        text = found.topical_text
        return Whole(len(found.topical), len(text), wording_lean(self._cross_encoder.heads, text))

    def top_m(self, found: Retrieved, m: int = TOP_M) -> Excerpts:
        """The embedding's dimensions: the main topics, then the next most important, each with its best passage."""
        topics = self.main_topics(found)
        for topic in found.ranking[:m]:
            best = int(found.importance[:, topic].argmax())
            topics.setdefault(topic, {best: found.passages[best]})
        return dict(list(topics.items())[:m])


def _starts(passages: Sequence[Passage]) -> np.ndarray:
    return np.cumsum([0, *(len(passage.texts) for passage in passages[:-1])])


def _divide(found: Retrieved, members: dict[int, np.ndarray]) -> Excerpts:
    """Shares out the sentences of a passage on several topics, so that the side on one does not colour another."""
    excerpts: Excerpts = {topic: {} for topic in members}
    for number, passage in enumerate(found.passages):
        sharing = [topic for topic, mask in members.items() if mask[number]]
        importance = found.sentence_importance[number][:, sharing]
        for topic, own in zip(sharing, importance.T, strict=True):
            if any(keep := (own >= importance.max(axis=1) - SHARED_MARGIN).tolist()):
                excerpts[topic][number] = passage.only(keep)
    return {topic: passages for topic, passages in excerpts.items() if passages}
