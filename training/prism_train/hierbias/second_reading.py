"""The sentences that the reader trains on: biased ones, and unbiased ones that look like them."""

import random
from itertools import cycle, islice

from prism_train.data.sentences import Document, Labelled
from prism_train.hierbias.losses import Window
from prism_train.hierbias.plan import twinned
from prism_train.sampling import look_alikes

DRAWS = (
    {"basil": (900, 900), "voices": (2700, 2500)},
    {"babe": (400, 400), "basil": (200, 200), "voices": (900, 900), "written": (200, 200)},
    {"babe": (1000, 900), "basil": (400, 500), "voices": (1900, 1900), "headlines": (700, 800)},
)
"""How many biased and unbiased sentences each round draws. The first has all of BABE's, and each all corrections."""
TWINNED = 0.4


def sentence_round(sets: dict[str, list[Document]], round: int, seed: int) -> list[Window]:
    """Each round takes its biased sentences from where the one before stopped, in a shuffled list."""
    rng, lines = random.Random(len(DRAWS) * seed + round), {name: _labelled(part) for name, part in sets.items()}
    lines["headlines"] = [sentence for sentence in lines["voices"] if not sentence.number]
    chosen = lines["corrections"] + ([] if round else lines["babe"])
    for name, (positives, negatives) in DRAWS[round].items():
        biased, unbiased = ([s for s in lines[name] if s.biased == wanted] for wanted in (True, False))
        random.Random(seed).shuffle(biased)
        start = sum(draws[name][0] for draws in DRAWS[:round] if name in draws)
        chosen += islice(cycle(biased), start, start + positives)
        alike = look_alikes([s.text for s in unbiased], [s.text for s in biased], negatives, rng)
        chosen += [unbiased[at] for at in alike]
    if round:  # The rarest type.
        chosen += [s for s in lines["voices"] + lines["typed"] if s.type == "source_restriction"]
    return [twinned([sentence], rng, TWINNED) for sentence in chosen]


def _labelled(documents: list[Document]) -> list[Labelled]:
    return [sentence for document in documents for sentence in document.lines if sentence.biased is not None]
