"""The reader's training pairs: passages labelled for their writer's side, each against one indicator."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from prism_models.pack import Pack
from prism_models.reader import HOLDS, NEUTRAL, OPPOSES
from prism_train.data.columns import load_column_passages
from prism_train.data.stance import (
    HELD_OUT_ISSUES,
    SIDES,
    SIGNS,
    Stanced,
    load_argkp,
    load_indicators,
    load_issue_topics,
    load_local_topics,
    load_real,
    load_topic_passages,
    load_topic_wordings,
    load_written,
)
from prism_train.prism.model import Pair
from prism_train.sampling import look_alikes

REPORTS, WRITTEN, ARGUMENTS = (1300, 250, 150), (1000, 350, 150), 200
"""How many real passages with no side, and model-written ones, each round has; and how many of ArgKP's the first."""
PER_TOPIC, SIDELESS = 45, (550, 850)
"""The second round's most plain passages of columns for one topic; its passages with no side, and the third's."""
PER_SIDE, REVISED = 2600, 400
"""The third round's passages of columns for each side, and how many it reads again of each other kind."""
STRAY = 0.06
"""The share of sided passages that meet an indicator of another issue, on which they take no side."""
BROAD = {"trump", "parties", "obama", "past_presidents", "economy", "inequality", "spending", "presidential_power"}
"""Almost any political passage hints at a side on these, so they never serve as that other issue."""

Wordings = dict[str, dict[str, list[str]]]


class PairMaker:
    """The issues of `issues.tsv` and the pack's topics share some ids, but each has its own indicators."""

    def __init__(self, data: Path, pack: Pack, seed: int) -> None:
        self._data, self._rng = data, random.Random(seed)
        self._issues, self._topic_of = load_indicators(), load_issue_topics()
        self._topics = load_topic_wordings(pack.topics)

    def first_round(self) -> list[Pair]:
        """The issues' passages, without `HELD_OUT_ISSUES`."""
        real, written = ([p for p in part if p.issue not in HELD_OUT_ISSUES] for part in self._issue_passages())
        pairs = [self._issue_pair(passage) for passage in self._draw(real, written, 0)]
        arguments = self._rng.sample(load_argkp(self._data), ARGUMENTS)
        return pairs + [
            Pair(argument, motion, HOLDS if favours else OPPOSES) for argument, motion, favours in arguments
        ]

    def second_round(self) -> list[Pair]:
        """The columns, the newer topics and the issues that were held out."""
        rng, (real, written) = self._rng, self._issue_passages()
        unread = [passage for passage in real if passage.label not in SIDES or passage.issue in HELD_OUT_ISSUES]
        pairs = [self._issue_pair(passage) for passage in self._draw(unread, written, 1, real)]
        columns = load_column_passages(self._data, "train")
        sideless = [p for p in columns if p.label not in SIDES]
        passages = [p for p in columns if p.hard] + rng.sample(sideless, SIDELESS[0]) + load_topic_passages()
        plain = sorted((p for p in columns if not p.hard and p.label in SIDES), key=lambda p: (p.issue, rng.random()))
        passages += [p for _, group in groupby(plain, lambda p: p.issue) for p in list(group)[:PER_TOPIC]]
        return pairs + self._topic_pairs(passages)

    def third_round(self) -> list[Pair]:
        """The columns, with as many passages of the left as of the right, and a little of everything else."""
        rng, (real, written) = self._rng, self._issue_passages()
        revised = [p for p in real if p.label not in SIDES] + rng.sample([p for p in real if p.label in SIDES], REVISED)
        pairs = [self._issue_pair(passage) for passage in self._draw(revised, written, 2, real)]
        columns = load_column_passages(self._data, "train")
        passages = rng.sample([p for p in columns if p.label not in SIDES], SIDELESS[1])
        passages += balanced(columns, PER_SIDE, rng) + rng.sample(load_topic_passages(), REVISED)
        return pairs + self._topic_pairs(passages)

    def both_ways(self, passage: Stanced) -> list[Pair]:
        """A passage on an issue against each of its indicators, for validation."""
        return [_against(passage, side, self._issues[passage.issue][side][0]) for side in SIDES]

    def _issue_passages(self) -> list[list[Stanced]]:
        return [
            [p for p in part if p.issue in self._issues] for part in (load_real(self._data, "train"), load_written())
        ]

    def _draw(
        self, real: list[Stanced], written: list[Stanced], round: int, known: Sequence[Stanced] = ()
    ) -> list[Stanced]:
        sided, reports = ([p for p in real if (p.label in SIDES) == wanted] for wanted in (True, False))
        like = [passage.text for passage in known or sided if passage.label in SIDES]
        chosen = look_alikes([passage.text for passage in reports], like, REPORTS[round], self._rng)
        return sided + [reports[at] for at in chosen] + self._rng.sample(written, WRITTEN[round])

    def _topic_pairs(self, passages: Sequence[Stanced]) -> list[Pair]:
        topics = self._topics | load_topic_wordings(load_local_topics())
        return [self._pair(passage, topics, passage.issue) for passage in passages] + [*self._indicator_pairs()]

    def _issue_pair(self, passage: Stanced) -> Pair:
        topic = self._topic_of.get(passage.issue)
        if topic in self._topics and self._rng.random() < 0.5:
            return self._pair(passage, self._topics, topic)
        return self._pair(passage, self._issues, passage.issue)

    def _pair(self, passage: Stanced, wordings: Wordings, issue: str) -> Pair:
        rng = self._rng
        side = rng.choice(SIDES)
        if passage.label in SIDES and not passage.hard and rng.random() < STRAY:
            other = rng.choice(
                sorted(self._topics.keys() - BROAD - HELD_OUT_ISSUES - {issue, self._topic_of.get(issue)})
            )
            return Pair(passage.text, rng.choice(self._topics[other][side]), NEUTRAL)
        texts = wordings[issue][side]
        return _against(passage, side, texts[0] if rng.random() < 0.4 else rng.choice(texts))

    def _indicator_pairs(self) -> Iterator[Pair]:
        """Indicators read against each other, as mining's check reads them."""
        for sides in self._topics.values():
            own, other = self._rng.sample(SIDES, 2)
            yield Pair(self._rng.choice(sides[own]), self._rng.choice(sides[other]), OPPOSES)
            if len(sides[other]) > 1:
                first, second = self._rng.sample(sides[other], 2)
                yield Pair(first, second, HOLDS)


def balanced(passages: Sequence[Stanced], count: int, rng: random.Random) -> list[Stanced]:
    """`count` of each side: the hard ones, then each topic's in turn, so that a topic says little about the side."""
    chosen = []
    for side in SIDES:
        own, taken = [passage for passage in passages if passage.label == side], Counter[str]()
        turns = []
        for passage in rng.sample(own, len(own)):
            taken[passage.issue] += 1
            turns.append((0 if passage.hard else taken[passage.issue], passage))
        chosen += [passage for _, passage in sorted(turns, key=lambda turn: turn[0])[:count]]
    return chosen


def _against(passage: Stanced, side: str, indicator: str) -> Pair:
    return Pair(passage.text, indicator, (NEUTRAL, HOLDS, OPPOSES)[SIGNS.get(passage.label, 0) * SIGNS[side]])
