"""PRISM over a whole article: finds its topics, and has the reader read where the writer argues about each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from prism_local.report import TopicStance
from prism_local.stance.sides import SideRule
from prism_local.stance.topics import Retrieved, TopicRule, retrieve
from prism_local.text.document import ReadDocument
from prism_models.hierbias.model import REMEMBERED_SENTENCES, Reading
from prism_models.pack import Pack
from prism_models.prism.retrieval import TopicIndex, pack_vectors
from prism_models.reader import Reader
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.memo import Memo

TOP_M = 10
AT_ONCE = 2
"""Passages that are read before looking whether the side is settled."""
MAX_RELATED = 3


@dataclass(frozen=True)
class Found:
    """An article's own lines, the number of each one's passage, and what they are about."""

    lines: list[Reading]
    passages: list[int]
    argues: np.ndarray
    """For each line. Nothing that is wholly in quotation marks argues."""
    retrieved: Retrieved


@dataclass(frozen=True)
class Excerpt:
    """A passage, without its lines on the article's other topics."""

    rows: list[int]
    """Indexes of `Found.lines`."""
    text: str
    argues: float
    importance: float


class StanceFinder:
    def __init__(self, reader: Reader, embedder: Embedder, pack: Pack) -> None:
        self.topic_rule, self.side_rule = (
            TopicRule(**reader.settings.get("topics", {})),
            SideRule(**reader.settings.get("sides", {})),
        )
        self.reader, self.pack, self._index = reader, pack, TopicIndex(pack_vectors(pack, embedder), reader.heads)
        self.embed = Memo[str, np.ndarray](lambda texts: map(np.copy, embedder.embed(texts)), REMEMBERED_SENTENCES)

    def find(self, read: ReadDocument) -> Found | None:
        """None if nothing in the text is the article's."""
        if not any(read.in_article):
            return None
        lines, document = read.article, read.document
        passage_of = [0, *(number for number, passage in enumerate(document.passages, 1) for _ in passage)]
        passages, texts = [passage_of[reading.line.number] for reading in lines], [r.line.text for r in lines]
        quoted = [False, *(document.quoted_share(start, end) == 1 for start, end, _ in document.segments)]
        argues = np.array([0.0 if quoted[reading.line.number] else reading.argues for reading in lines])
        openings = np.diff(passages, prepend=0).astype(bool) | [
            r.line.opens_paragraph and r.line.number > 0 for r in lines
        ]
        retrieved = retrieve(self._index, texts, np.array(self.embed(texts)), np.cumsum(openings))
        return Found(lines, passages, argues, retrieved)

    def topics(self, found: Found) -> list[TopicStance]:
        listed = found.retrieved.choose(self.topic_rule)
        return [self._stance(found, topic, listed) for topic in listed]

    def stance_on(self, found: Found, topic_id: str) -> TopicStance:
        """On any topic of the pack. Of one that the text does not list, only the passages that concern it are read."""
        index, listed = (
            [topic.id for topic in self.pack.topics].index(topic_id),
            found.retrieved.choose(self.topic_rule),
        )
        if index in listed:
            return self._stance(found, index, listed)
        concerns = found.retrieved.lines[:, index] >= self.topic_rule.whole
        relevance = max(float(found.retrieved.whole[index]), 0.0)
        return self._stance(replace(found, argues=found.argues * concerns), index, listed | {index: relevance})

    def embedding(self, found: Found, m: int) -> np.ndarray:
        """The listed topics' scores, and the next most important topics', each from its one best passage."""
        listed, embedding = found.retrieved.choose(self.topic_rule), np.zeros(len(self.pack.topics), np.float32)
        for topic in list(dict.fromkeys([*listed, *np.argsort(-found.retrieved.whole).tolist()]))[:m]:
            if topic in listed:
                embedding[topic] = self._stance(found, topic, listed).score
            else:
                excerpts = [e for e in self.excerpts(found, topic, []) if e.importance >= self.topic_rule.whole]
                best = self.arguing(excerpts)[:1]
                embedding[topic] = self.side_rule.score(self.scores(best, topic), len(found.lines) - 1)
        return embedding

    def excerpts(self, found: Found, topic: int, listed: Sequence[int]) -> list[Excerpt]:
        importance = found.retrieved.lines
        rival = importance[:, [other for other in listed if other != topic]].max(axis=1, initial=-np.inf)
        rule = self.topic_rule
        elsewhere = (rival >= rule.whole) & (importance[:, topic] < np.maximum(rule.whole, rival - rule.apart))
        excerpts = []
        for _, group in groupby(np.flatnonzero(~elsewhere).tolist(), found.passages.__getitem__):
            rows = list(group)
            text = " ".join(found.lines[row].line.text for row in rows)
            excerpts.append(Excerpt(rows, text, float(found.argues[rows].max()), float(importance[rows, topic].max())))
        return excerpts

    def arguing(self, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        """Those that the reader may get, the likeliest to show a side first."""
        chosen = [excerpt for excerpt in excerpts if excerpt.argues >= self.side_rule.argues]
        return sorted(chosen, key=lambda e: -e.argues * max(e.importance, 0.01))[: self.side_rule.passages]

    def scores(self, excerpts: Sequence[Excerpt], topic: int) -> list[float]:
        left, right = self.pack.topics[topic].left, self.pack.topics[topic].right
        return self.side_rule.counted(self.reader.sides([(excerpt.text, left, right) for excerpt in excerpts]).tolist())

    def _stance(self, found: Found, index: int, listed: dict[int, float]) -> TopicStance:
        rule, topic, excerpts = self.side_rule, self.pack.topics[index], self.excerpts(found, index, list(listed))
        arguing, scores = self.arguing(excerpts), list[float]()
        while len(scores) < len(arguing) and not rule.is_settled(scores, len(excerpts) - len(scores)):
            scores += self.scores(arguing[len(scores) : len(scores) + AT_ONCE], index)
        unread = len(excerpts) - len(scores)
        score, stance = rule.score(scores, unread), rule.stance(scores, unread)

        importance = found.retrieved.lines[:, index]
        if stance == "none":
            rows = [row for row in np.argsort(-importance).tolist() if found.lines[row].line.number][:MAX_RELATED]
        else:
            pulls = [abs(own) if stance == "mixed" or own * score > 0 else 0 for own in scores]
            strength = {
                row: pull * found.argues[row] * max(importance[row], 0.01)
                for excerpt, pull in zip(arguing, pulls, strict=False)
                for row in excerpt.rows
                if pull and found.argues[row] >= rule.argues and found.lines[row].line.number
            }
            rows = sorted(strength, key=strength.__getitem__, reverse=True)
        evidence = [found.lines[row].line.number - 1 for row in rows]
        strongest = evidence[0] if evidence and stance != "none" else None
        relevance = round(min(listed[index], 1), 4)
        return TopicStance(
            topic.id,
            topic.name,
            topic.left,
            topic.right,
            relevance,
            round(score, 4),
            stance,
            sorted(evidence),
            strongest,
        )
