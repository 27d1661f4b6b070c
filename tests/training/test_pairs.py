import random
from collections import Counter

from prism_train.data.stance import Stanced
from prism_train.prism.pairs import balanced


def test_each_side_gets_its_hard_passages_and_then_its_topics_in_turn():
    counts = {
        ("guns", "right", ""): 30,
        ("trade", "right", ""): 3,
        ("guns", "left", ""): 9,
        ("trade", "left", "rebuttal"): 5,
    }
    passages = [Stanced(str(n), *kind) for kind, count in counts.items() for n in range(count)]
    chosen = Counter((passage.issue, passage.label) for passage in balanced(passages, 6, random.Random(0)))
    assert chosen == {("guns", "right"): 3, ("trade", "right"): 3, ("guns", "left"): 1, ("trade", "left"): 5}
